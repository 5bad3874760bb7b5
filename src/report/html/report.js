// Filters the rows of the report, chooses the program and switches the theme.

const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const chooser = /** @type {HTMLSelectElement} */ (document.getElementById("program"));

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(parent, selector) {
  return Array.from(parent.querySelectorAll(selector));
}

const sections = all(document, "section").map((element) => ({
  element,
  rows: all(element, "[data-row]").map((row) => ({ row, text: (row.textContent ?? "").toLowerCase() })),
}));

/** Shows the rows that hold every word in the filter box. */
function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/);
  for (const { element, rows } of sections) {
    let shown = 0;
    for (const { row, text } of rows) {
      row.hidden = !words.every((word) => text.includes(word));
      shown += row.hidden ? 0 : 1;
    }
    for (const group of all(element, "[data-group]")) {
      group.hidden = group.querySelector("[data-row]:not([hidden])") === null;
    }
    all(element, ".count")[0].textContent = shown === rows.length ? `${shown}` : `${shown} of ${rows.length}`;
    all(element, ".empty")[0].hidden = shown > 0;
  }
}

function showChosenProgram() {
  for (const [index, program] of all(document, ".program").entries()) {
    program.hidden = index !== chooser.selectedIndex;
  }
}

function switchTheme() {
  const { style } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || preferred) === "dark" ? "light" : "dark";
}

filter.addEventListener("input", applyFilter);
chooser.addEventListener("change", showChosenProgram);
document.getElementById("theme")?.addEventListener("click", switchTheme);
document.getElementById("controls")?.removeAttribute("hidden");
showChosenProgram();
