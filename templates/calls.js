// Searches and sorts a series' list of calls. The first rows stand in one table, and the rest in a folded one.
document.querySelectorAll('[data-figure="next-call"]:has(> .table tr + tr)').forEach((figure) => {
  const first = figure.querySelector(":scope > .table table");
  const next = first.parentNode.nextElementSibling;
  // The fold of those with no call has fewer columns.
  const fold = next.querySelector("thead tr")?.cells.length === first.tHead.rows[0].cells.length ? next : null;
  const tables = [first, fold?.querySelector("table")].filter(Boolean);
  const rows = tables.flatMap((table) => [...table.tBodies[0].rows]);
  const unfolded = first.tBodies[0].rows.length;
  const uncalled = [...figure.querySelectorAll("details tbody tr")].filter((row) => !rows.includes(row));
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase().trim();
  const amount = (cell) => parseFloat(cell.textContent.replace("−", "-").replace(/[,<>]/g, ""));
  const byText = (column) => (a, b) => a.cells[column].textContent.trim().localeCompare(b.cells[column].textContent.trim(), undefined, { numeric: true });
  // The rows come likeliest first, which is more exact than their rounded chances.
  const byChance = (a, b) => rows.indexOf(b) - rows.indexOf(a);
  const orders = [byText(0), (a, b) => amount(a.cells[1]) - amount(b.cells[1]), byChance, byChance];
  let [sortedBy, direction] = [2, -1];

  const search = make("input", { type: "search", autocomplete: "off" });
  const status = make("output");
  const bar = make("p", { className: "search" });
  bar.append(make("label", { textContent: "Find " }), status);
  bar.firstChild.append(search);
  first.parentNode.before(bar);

  function show() {
    const matches = (row) => plain(row.cells[0].textContent).includes(plain(search.value));
    const found = rows.filter(matches).sort((a, b) => direction * orders[sortedBy](a, b));
    first.tBodies[0].replaceChildren(...found.slice(0, unfolded));
    if (fold) {
      tables[1].tBodies[0].replaceChildren(...found.slice(unfolded));
      fold.hidden = found.length <= unfolded;
      fold.querySelector("summary").textContent = `The other ${found.length - unfolded}`;
    }
    const without = uncalled.filter(matches).length;
    status.textContent = search.value.trim() && `${found.length} of ${rows.length}${without ? `; ${without} more below, with no call` : ""}`;
    for (const header of tables.flatMap((table) => [...table.tHead.rows[0].cells])) {
      if (header.cellIndex === sortedBy) header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      else header.removeAttribute("aria-sort");
    }
  }

  for (const header of first.tHead.rows[0].cells) {
    const button = make("button", { type: "button", className: "sort" });
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const usual = header.cellIndex === 0 ? 1 : -1;
      [sortedBy, direction] = [header.cellIndex, header.cellIndex === sortedBy ? -direction : usual];
      show();
    });
  }
  search.addEventListener("input", show);
  show();
});
