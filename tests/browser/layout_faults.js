() => {
  document.querySelectorAll("details").forEach((each) => (each.open = true));
  const faults = [];
  const width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) faults.push("scrolls sideways");
  for (const box of document.querySelectorAll(".table, td, tbody th, figure, p, h3")) {
    if (box.clientWidth > 1 && box.scrollWidth > box.clientWidth + 1) faults.push(`spills: ${box.textContent.slice(0, 60)}`);
  }
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].map((text) => [text, text.getBoundingClientRect()]);
    texts.forEach(([text, box], index) => {
      if (parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a < 11) faults.push(`small: ${text.textContent}`);
      if (box.left < frame.left - 1 || box.right > frame.right + 1) faults.push(`clipped: ${text.textContent}`);
      for (const [other, next] of texts.slice(index + 1)) {
        const across = Math.min(box.right, next.right) - Math.max(box.left, next.left);
        const down = Math.min(box.bottom, next.bottom) - Math.max(box.top, next.top);
        if (across > 1 && down > 1) faults.push(`overlap: ${text.textContent} and ${other.textContent}`);
      }
    });
  }
  return faults;
}
