// Sorts and filters the tables. Without this script the page still shows everything.
"use strict";

const rows = [...document.querySelectorAll(".rows tbody tr")];
const [words, state, shown] = ["words", "state", "shown"].map((id) => document.getElementById(id));
const texts = new Map(rows.map((row) => [row, [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase()]));

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const hasState = !state.value || row.dataset.state === state.value;
    row.hidden = !(hasState && wanted.every((word) => texts.get(row).includes(word)));
  }
  shown.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
}

// A cell's `data-key` is its number, so that 900 ns comes before 1 µs. Empty cells stay last.
function sortBy(header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

  const body = header.closest("table").tBodies[0];
  const cells = [...body.rows].map((row) => row.cells[header.cellIndex]);
  const order = (a, b) => (a.dataset.key ? a.dataset.key - b.dataset.key : a.textContent.localeCompare(b.textContent));
  cells.sort((a, b) => !a.textContent - !b.textContent || sign * order(a, b));
  for (const cell of cells) body.append(cell.parentElement);
}

for (const name of new Set(rows.map((row) => row.dataset.state))) state.add(new Option(name));
for (const header of document.querySelectorAll(".rows th")) header.addEventListener("click", () => sortBy(header));
words.addEventListener("input", filter);
state.addEventListener("change", filter);
document.getElementById("filters").hidden = false;
filter();
