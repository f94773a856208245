// The page is whole without this script. It swaps in views that Python computed, fills their blanks at a typed
// price, reads out chart marks, and saves charts.
"use strict";

const element = (tag, className, textContent = "") => Object.assign(document.createElement(tag), { className, textContent });
const digits = (value, options) => value.toLocaleString("en-US", options);
const inFull = (value) => digits(value, { maximumSignificantDigits: 12 });

function money(amount, [before, after, singular], text) {
  text ??= digits(amount, amount < 0.1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: amount < 1000 ? 2 : 0 });
  return before ? before + text.replace(/\.\d$/, "$&0") : `${text} ${text === "1" ? singular : after}`.trim();
}

// A blank is ⟦name⟧ for a number or text, ⟦$name⟧ for an amount, or ⟦name?one?many⟧ for a word that follows a count.
function filled(text, values, unit) {
  return text.replace(/⟦(\$?)(\w+)(?:\?(.*?)\?(.*?))?⟧/g, (blank, isAmount, name, one, many) => {
    const value = values[name];
    if (typeof value !== "number") return value ?? blank;
    if (one) return value === 1 ? one : many;
    return isAmount ? money(value, unit) : inFull(value);
  });
}

// Each row holds the counts for a run of prices. A price between two runs takes the nearer one's rule.
function atPriceOfAMiss({ rows, rules, false_yes, unit }, [price]) {
  const nearest = ([low, high]) => Math.min(Math.max(price, low), high);
  const row = rows.reduce((best, each) => (Math.abs(nearest(each) - price) < Math.abs(nearest(best) - price) ? each : best));
  const [, , view, rule, tn, fp, fn, tp, stake, falseBill, useStake, useBill, otherStake, otherBill] = row;
  const at = nearest(row);
  const [even, chance, opposite] = [false_yes, 100 * false_yes, 100 * at].map((part) => digits(part / (false_yes + at), { maximumSignificantDigits: 3 }));
  const values = { price, tn, fp, fn, tp, calm: tn + fn, alarms: fp + tp, missed: stake * price, false: falseBill };
  Object.assign(values, { bill: stake * price + falseBill, use: useStake * price + useBill, other: otherStake * price + otherBill });
  values.rule = filled(rules[rule], { at, even, chance, opposite }, unit);
  values.rule_note = at === price ? "" : `The threshold is the one for the nearest computed price, ${inFull(at)}.`;
  return [view, values];
}

function atPricesOfConfusions({ options }, prices, stated) {
  const bills = options.map(([bill, ...counts]) => counts.reduce((sum, count, i) => sum + count * (prices[i] - stated[i]), bill));
  const [use, other] = [...bills].sort((a, b) => a - b);
  return [bills.indexOf(use), { use, other, gap: other - use }];
}

function setUpControl(control) {
  const { pieces, views, labels, values, start, typed } = JSON.parse(control.querySelector("script").textContent);
  const [panel, slider, output, reset, view] = [".slider", "[type=range]:not([hidden])", "output", "button", ".view"].map((part) => control.querySelector(part));
  const fields = [...control.querySelectorAll("[type=number]")];
  const keys = fields.length ? fields.map((field) => field.name) : [control.dataset.control];
  const stated = fields.length ? fields.map((field) => Number(field.defaultValue)) : [values[start]];
  const isStated = (chosen) => chosen.every((value, i) => value === stated[i]);
  const html = (index) => views[index].map((place) => pieces[place]).join("");
  if (!slider && !typed) return;

  function showTyped(prices) {
    const [index, numbers] = typed.rows ? atPriceOfAMiss(typed, prices) : atPricesOfConfusions(typed, prices, stated);
    view.innerHTML = html(labels.length + index);
    const texts = document.createTreeWalker(view, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) texts.currentNode.data = filled(texts.currentNode.data, numbers, typed.unit);
  }

  function show(chosen) {
    const stop = isStated(chosen) ? start : slider ? values.findIndex((value) => (typed ? Number(value) : value) === chosen[0]) : -1;
    if (stop < 0) showTyped(chosen);
    else view.innerHTML = html(stop);
    fields.forEach((field, i) => field.valueAsNumber === chosen[i] || (field.value = chosen[i]));
    const said = fields.map((field, i) => [...field.labels[0].childNodes].map((part) => (part.contains(field) ? money(0, [part.textContent, "", ""], inFull(chosen[i])) : part.textContent)).join(""));
    if (slider) {
      const gaps = values.map((value) => Math.abs(Math.log((Number(value) + 1e-12) / (chosen[0] + 1e-12))));
      slider.value = stop < 0 ? gaps.indexOf(Math.min(...gaps)) : stop;
      output.textContent = labels[stop] ?? said[0];
      slider.setAttribute("aria-valuetext", output.textContent);
    }
    reset.disabled = isStated(chosen);
    if (control.dataset.control === "threshold") return;
    markAuthorsPrices(control, isStated(chosen) ? "" : slider && stop >= 0 ? `a miss costs ${labels[stop]}` : said.join(", ").replace(/^A/, "a").trim());
  }

  function choose(chosen) {
    // The control must stay under the reader's finger when the text above it grows.
    const before = panel.getBoundingClientRect().top;
    show(chosen);
    scrollBy(0, panel.getBoundingClientRect().top - before);
    const url = new URL(location);
    keys.forEach((key, i) => (chosen[i] === stated[i] ? url.searchParams.delete(key) : url.searchParams.set(key, chosen[i])));
    // A page in a notebook's frame has no address to keep it in.
    if (url.protocol !== "about:") history.replaceState(null, "", url);
  }

  function showTheAddress() {
    const asked = keys.map((key) => new URL(location).searchParams.get(key));
    const isPrice = (text) => text?.trim() && Number(text) >= 0 && Number(text) <= 1e15;
    show(asked.map((text, i) => (typed ? (isPrice(text) ? Number(text) : stated[i]) : values.includes(text) ? text : stated[i])));
  }

  slider?.addEventListener("input", () => choose([typed ? Number(values[slider.value]) : values[slider.value]]));
  for (const field of fields) {
    field.addEventListener("input", () => fields.every((each) => each.value && each.validity.valid) && choose(fields.map((each) => each.valueAsNumber)));
  }
  reset.addEventListener("click", () => {
    choose(stated);
    (slider ?? fields[0]).focus();
  });
  addEventListener("popstate", showTheAddress);
  // An author's own script may not fill typed prices, so it is this one that shows their fields.
  for (const field of fields) field.labels[0].hidden = false;
  if (fields.length) output.parentNode.hidden = true;
  panel.hidden = false;
  showTheAddress();
}

function markAuthorsPrices(control, price) {
  document.querySelectorAll(".repriced").forEach((old) => old.remove());
  const subtitle = document.querySelector(".prices");
  if (subtitle) {
    const stated = (subtitle.dataset.stated ??= subtitle.textContent);
    const rest = stated.includes(", a false alarm") ? stated.slice(stated.indexOf(", a false alarm")) : "";
    subtitle.textContent = price ? `at your price, ${price}${price.includes("false alarm") ? "" : rest}` : stated;
  }
  if (!price) return;
  for (const figure of document.querySelectorAll("figure")) {
    if (!control.contains(figure)) (figure.closest(".view") || figure).before(element("p", "repriced", "This figure stays at the author’s prices."));
  }
}

// A picture of the chart with its title, cost line and source, in the colours that the reader sees.
async function saveChart(chart) {
  const [figure, svg, page] = [chart.closest("figure"), chart.querySelector("svg"), getComputedStyle(document.body)];
  const copy = svg.cloneNode(true);
  const originals = svg.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((node, i) => {
    const style = getComputedStyle(originals[i]);
    for (const name of ["fill", "stroke", "stroke-width", "paint-order"]) node.style.setProperty(name, style.getPropertyValue(name));
    node.style.font = `10px ${page.fontFamily}`;
  });
  const [width, margin, { width: across, height: down }] = [1200, 50, svg.viewBox.baseVal];
  const height = Math.round((down / across) * (width - 2 * margin));
  copy.setAttribute("width", width - 2 * margin);
  copy.setAttribute("height", height);
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}` });
  await image.decode();

  const canvas = Object.assign(document.createElement("canvas"), { width, height: height + 3000 });
  const pen = canvas.getContext("2d");
  let y = margin;
  function write(node, size, weight = 400, colour = page.color) {
    if (!node) return;
    Object.assign(pen, { font: `${weight} ${size}px ${page.fontFamily}`, fillStyle: colour });
    let x = margin;
    y += size * 1.5;
    for (const word of node.textContent.trim().split(/\s+/)) {
      if (x > margin && x + pen.measureText(word).width > width - margin) [x, y] = [margin, y + size * 1.3];
      pen.fillText(word, x, y);
      x += pen.measureText(`${word} `).width;
    }
    y += size * 0.4;
  }
  pen.fillStyle = page.backgroundColor;
  pen.fillRect(0, 0, width, canvas.height);
  write(figure.querySelector("h3"), 44, 700);
  write(chart.closest(".grid > div")?.querySelector(".strong"), 30, 700);
  write(chart.querySelector("p:first-child"), 28);
  pen.drawImage(image, margin, y);
  y += height;
  write(chart.querySelector(".across"), 28);
  for (const key of chart.querySelectorAll(".key span")) write({ textContent: `■ ${key.textContent}` }, 24, 700, getComputedStyle(key.firstChild).backgroundColor);
  write({ textContent: figure.querySelector(".cost").textContent.replace("Error cost", "$&:") }, 28);
  write(document.querySelector(".source") ?? { textContent: `Source: ${document.title}` }, 22);
  const picture = pen.getImageData(0, 0, width, y + margin);
  canvas.height = picture.height;
  pen.putImageData(picture, 0, 0);
  Object.assign(document.createElement("a"), { download: `${figure.dataset.figure}.png`, href: canvas.toDataURL() }).click();
}

function setUpChart(svg) {
  const save = Object.assign(element("button", "save", "Save as a picture"), { type: "button" });
  save.addEventListener("click", () => saveChart(svg.parentNode));
  svg.parentNode.append(save);
  const marks = [...svg.querySelectorAll("title")].map((title) => title.parentNode);
  if (!marks.length) return;
  const readout = element("output", "readout");
  svg.after(readout);
  let current = -1;

  function read(index) {
    marks[current]?.classList.remove("read");
    current = index;
    marks[current]?.classList.add("read");
    readout.textContent = marks[current]?.textContent ?? "";
  }

  svg.tabIndex = 0;
  svg.addEventListener("focus", () => current < 0 && read(0));
  for (const event of ["blur", "mouseleave"]) svg.addEventListener(event, () => read(-1));
  svg.addEventListener("mousemove", ({ clientX, clientY }) => {
    const gaps = marks.map((mark) => {
      const { left, right, top, bottom } = mark.getBoundingClientRect();
      return Math.hypot(Math.max(left - clientX, clientX - right, 0) * 3, Math.max(top - clientY, clientY - bottom, 0));
    });
    read(gaps.indexOf(Math.min(...gaps)));
  });
  svg.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: marks.length - 1 }[event.key];
    if (step) read((current + step) % marks.length);
    if (event.key === "Escape") read(-1);
  });
}

document.querySelectorAll("[data-control]").forEach(setUpControl);
document.querySelectorAll(".chart > svg").forEach(setUpChart);
// Paper cannot be unfolded, so everything is opened for it.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  folded.forEach((each) => (each.open = true));
  addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)), { once: true });
});
