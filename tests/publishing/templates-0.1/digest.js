// The page is whole without this script. It only swaps in views that Python computed, and reads out chart marks.
"use strict";

function setUpControl(control) {
  const { pieces, views, labels, values, start } = JSON.parse(control.querySelector("script").textContent);
  const name = control.dataset.control;
  const [slider, input, output, reset, view] = [".slider", "input", "output", "button", ".view"].map((part) => control.querySelector(part));

  function show(stop) {
    const before = slider.getBoundingClientRect().top;
    view.innerHTML = views[stop].map((place) => pieces[place]).join("");
    input.value = stop;
    output.textContent = labels[stop];
    input.setAttribute("aria-valuetext", labels[stop]);
    reset.disabled = stop === start;
    if (name === "miss") markAuthorsPrices(control, stop !== start, labels[stop]);
    return slider.getBoundingClientRect().top - before;
  }

  function choose(stop) {
    // The slider must stay under the reader's finger when the text above it grows.
    scrollBy(0, show(stop));
    const url = new URL(location);
    if (stop === start) url.searchParams.delete(name);
    else url.searchParams.set(name, values[stop]);
    // A page in a notebook's frame has no address to keep it in.
    if (url.protocol !== "about:") history.replaceState(null, "", url);
  }

  input.addEventListener("input", () => choose(Number(input.value)));
  reset.addEventListener("click", () => {
    choose(start);
    input.focus();
  });
  slider.hidden = false;
  const asked = values.indexOf(new URL(location).searchParams.get(name));
  show(asked < 0 ? start : asked);
}

function markAuthorsPrices(control, moved, price) {
  const note = (text) => Object.assign(document.createElement("p"), { className: "repriced", textContent: text });
  document.querySelectorAll(".repriced").forEach((old) => old.remove());
  if (!moved) return;
  control.querySelector(".view").prepend(note(`At your price: a miss costs ${price}.`));
  for (const figure of document.querySelectorAll("figure")) {
    if (!control.contains(figure)) (figure.closest(".view") || figure).before(note("This figure stays at the author’s prices."));
  }
}

function setUpChart(svg) {
  const marks = [...svg.querySelectorAll("title")].map((title) => title.parentNode);
  if (!marks.length) return;
  const readout = Object.assign(document.createElement("output"), { className: "readout" });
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
document.querySelectorAll(".chart svg").forEach(setUpChart);
