"use strict";
const readout = document.querySelector("output");

// A matrix is one tab stop, however many cases it has; the arrow keys move within it.
for (const matrix of document.querySelectorAll(".matrix")) {
  const rows = [...matrix.querySelectorAll(".cases div")].filter((row) => row.firstChild);
  if (rows.length === 0) continue;
  for (const link of matrix.querySelectorAll("a[href]")) link.tabIndex = -1;
  let current = rows[0].firstChild;
  current.tabIndex = 0;

  matrix.addEventListener("keydown", (event) => {
    const mark = event.target;
    if (!mark.matches(".cases a") || event.altKey || event.ctrlKey || event.metaKey) return;
    const row = mark.parentNode;
    const inRow = (step) => rows[rows.indexOf(row) + step]?.children[[...row.children].indexOf(mark)];
    const moves = {
      ArrowLeft: mark.previousSibling,
      ArrowRight: mark.nextSibling,
      ArrowUp: inRow(-1),
      ArrowDown: inRow(1),
      Home: row.firstChild,
      End: row.lastChild,
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const next = moves[event.key];
    if (!next) return;
    current.tabIndex = -1;
    current = next;
    current.tabIndex = 0;
    current.focus();
  });

  // Pointing at a solution picks it out in the charts, and pointing at a case gives its figures.
  const point = (target) => {
    const chosen = target?.closest("tbody tr")?.sectionRowIndex;
    for (const chart of matrix.closest("section").querySelectorAll("svg")) {
      chart.querySelectorAll("g").forEach((series, index) => {
        series.classList.toggle("dimmed", chosen !== undefined && index !== chosen);
      });
    }
    readout.textContent = target?.title ?? "";
    readout.hidden = !target?.title;
  };
  for (const type of ["focusin", "mouseover"]) matrix.addEventListener(type, (event) => point(event.target));
  for (const type of ["focusout", "mouseleave"]) matrix.addEventListener(type, () => point(null));

  matrix.addEventListener("click", (event) => {
    if (!event.target.hash) return;
    event.preventDefault();
    history.replaceState(null, "", event.target.hash);
    reveal(event.target.hash);
  });
}

function reveal(hash) {
  const failure = document.getElementById(hash.slice(1));
  if (!failure?.matches("details")) return;
  for (let fold = failure; fold; fold = fold.parentNode.closest("details")) fold.open = true;
  failure.firstElementChild.focus();
  failure.scrollIntoView({ block: "nearest" });
}
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
