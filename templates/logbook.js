// Sends the forms of logbook.html, and carries what is being typed across each reload of the page.
(() => {
  const panel = document.getElementById("logbook");
  const error = document.getElementById("logbook-error");
  const older = document.getElementById("logbook-older");
  const fields = [...panel.querySelectorAll("input[type=text]")];
  const store = `logbook ${location.pathname.replace(/index\.html$/, "")}`;
  const PAUSE_MS = 1500;
  let lastKey = -Infinity;
  let waiting = 0;
  let isReloading = false;
  let queue = Promise.resolve();

  const kept = JSON.parse(sessionStorage.getItem(store) ?? "{}");
  for (const field of fields) field.value = kept.values?.[field.id] ?? "";
  if (older) older.open = kept.showsOlder;
  error.textContent = kept.error ?? "";
  const focused = fields.find((field) => field.id === kept.focus);
  focused?.focus({ preventScroll: true });
  focused?.setSelectionRange(...kept.selection);

  addEventListener("pagehide", () => {
    const active = document.activeElement;
    sessionStorage.setItem(store, JSON.stringify({
      // A page that shows an error may lack the fields.
      values: { ...kept.values, ...Object.fromEntries(fields.map((field) => [field.id, field.value])) },
      focus: active.id,
      selection: [active.selectionStart, active.selectionEnd],
      showsOlder: older?.open,
      // A message outlives one reload, which may have come before it was read.
      error: error.textContent === kept.error ? "" : error.textContent,
    }));
  });

  panel.addEventListener("input", () => { lastKey = performance.now(); });
  addEventListener("outdated", (event) => {
    const isInUse = waiting > 0 || performance.now() - lastKey < PAUSE_MS;
    if (isInUse || isReloading) event.preventDefault();
    else isReloading = true;
  });
  addEventListener("beforeunload", (event) => waiting > 1 && event.preventDefault());

  // The second click of a double click could land on the row that has moved up.
  panel.addEventListener("click", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());

  panel.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    const body = new URLSearchParams(new FormData(form, event.submitter));
    const typed = fields.filter((field) => field.form === form).map((field) => [field, field.value]);
    // The next guess can be typed at once, and counts as a new request even if it reads the same.
    for (const [field] of typed) field.value = "";
    if (typed.length) form.elements.once.value += "+";
    fields[0]?.focus({ preventScroll: true });
    error.textContent = "";
    lastKey = -Infinity;
    waiting += 1;
    panel.ariaBusy = true;
    queue = queue.then(async () => {
      const problem = await send(form.action, body);
      waiting -= 1;
      panel.ariaBusy = waiting > 0;
      if (problem) giveBack(typed, problem);
      else if (dispatchEvent(new Event("outdated", { cancelable: true }))) location.reload();
    });
  });

  async function send(address, body) {
    try {
      const reply = await fetch(address, { method: "POST", body, redirect: "manual", keepalive: true });
      return reply.type === "opaqueredirect" ? "" : await reply.text();
    } catch {
      return "The server did not answer. Start it again with: python -m generator serve";
    }
  }

  function giveBack(typed, problem) {
    if (typed.some(([field]) => field.value)) {
      error.textContent += `Not saved: ${typed.map(([, value]) => value).join(" · ")}. ${problem}\n`;
      return;
    }
    for (const [field, value] of typed) field.value = value;
    typed.at(-1)?.[0].focus();
    error.textContent += `${problem}\n`;
  }
})();
