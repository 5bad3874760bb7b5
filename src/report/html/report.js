// Shows what the URL's fragment names. Controls and links only change the fragment, so Back, reload and a copied
// link all give the page that the reader saw.

/** Safari refuses more than ten changes of the URL in a second, so typing waits for a pause. */
const TYPING_PAUSE_MS = 150;
const SEVERITIES = ["error", "warning", "note"];

const header = one(document, "header");
const chooser = /** @type {HTMLSelectElement} */ (one(header, "#program"));
const articles = all(document, "article");
const tabs = all(header, "nav a");
let typingTimer = 0;

/** @type {(parent: ParentNode, selector: string) => HTMLElement[]} */
function all(parent, selector) {
  return Array.from(parent.querySelectorAll(selector));
}

/** @type {(parent: ParentNode, selector: string) => HTMLElement} */
function one(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/** @type {(parent: ParentNode) => HTMLDetailsElement[]} */
function folds(parent) {
  return Array.from(parent.querySelectorAll("details"));
}

function readState() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @type {(state: URLSearchParams, how: "pushState" | "replaceState") => void} */
function writeState(state, how) {
  if (`${state}` !== `${readState()}`) history[how](null, "", `#${state}`);
}

/** The parts of `main` that belong to the chosen program or to all programs. */
function currentParts() {
  return all(document, "main > article:not([hidden]), main > [data-view]");
}

/** @type {(name: string | undefined) => HTMLElement | undefined} */
function viewNamed(name) {
  return all(document, "[data-view]").find((view) => view.dataset.view === name && !view.closest("[hidden]"));
}

function show() {
  const state = readState();
  const isProgramKnown = showProgram(state.get("program"));
  const current = viewNamed(state.get("view") ?? "") ?? viewNamed("launch") ?? one(document, "[data-view]");
  for (const view of all(document, "[data-view]")) view.classList.toggle("current", view === current);
  for (const tab of tabs) {
    const view = viewNamed(tab.dataset.to);
    const total = view ? showView(view, view === current ? state : new URLSearchParams()) : 0;
    one(tab, ".count").textContent = `${total}`;
    tab.hidden = !view || (tab.dataset.to === "problems" && total === 0);
    tab.setAttribute("aria-current", view === current ? "page" : "false");
  }
  const areRowsKnown = openFolds(state.getAll("open"));
  one(document, "#stale").hidden = isProgramKnown && areRowsKnown;
  current.dispatchEvent(new Event("shown", { bubbles: true }));
  for (const part of [header, current]) aimLinks(part, state);
}

/** @type {(key: string | null) => boolean} */
function showProgram(key) {
  const found = Array.from(chooser.options).findIndex((option) => option.value === key);
  chooser.selectedIndex = Math.max(found, 0);
  for (const [index, article] of articles.entries()) {
    article.hidden = index !== chooser.selectedIndex;
    if (article.hidden) continue;
    fillCopies(article);
    one(header, "#name").textContent = article.dataset.name ?? "";
    document.title = `${article.dataset.name} before main`;
  }
  return key === null || found >= 0;
}

/** @type {(article: HTMLElement) => void} */
function fillCopies(article) {
  const copies = all(article, "[data-copy]");
  if (copies.length === 0) return;
  const originals = new Map(all(document, "[data-original]").map((part) => [part.dataset.original, part]));
  for (const copy of copies) copy.replaceWith(originals.get(copy.dataset.copy)?.cloneNode(true) ?? "");
}

/**
 * Sets the view's controls, and narrows and sorts its lists. Gives the length of its first list.
 * @type {(view: HTMLElement, state: URLSearchParams) => number}
 */
function showView(view, state) {
  const totals = all(view, ".list").map((list) => narrow(list, state));
  for (const input of view.querySelectorAll("input")) {
    const text = state.get(input.name) ?? "";
    if (input.value !== text) input.value = text;
  }
  const order = /** @type {HTMLSelectElement | null} */ (view.querySelector("[name=sort]"));
  if (order) {
    order.value = state.get("sort") === "launch" ? "launch" : "";
    sort(one(view, ".rows"), order.value ? "position" : "rank");
  }
  return totals[0];
}

/** @type {(parent: HTMLElement, key: string) => void} */
function sort(parent, key) {
  if ((parent.dataset.sorted ?? "rank") === key) return;
  const rows = all(parent, "[data-row]").sort((a, b) => Number(a.dataset[key]) - Number(b.dataset[key]));
  for (const row of rows) parent.append(row);
  parent.dataset.sorted = key;
}

/**
 * Shows the rows that pass every filter. Gives the number of rows that the program has.
 * @type {(list: HTMLElement, state: URLSearchParams) => number}
 */
function narrow(list, state) {
  const everyRow = all(list, "[data-row]");
  const program = `${chooser.selectedIndex}`;
  const rows = everyRow.filter((row) => row.dataset.programs?.split(" ").includes(program) ?? true);
  const words = state.get("q")?.toLowerCase().split(/\s+/) ?? [];
  const found = rows.filter((row) => words.every((word) => row.textContent?.toLowerCase().includes(word)));
  const facets = /** @type {HTMLSelectElement[]} */ (all(list, ".facet"));
  const chosen = facets.filter(({ name }) => state.get(name));
  /** @type {(menus: HTMLSelectElement[]) => HTMLElement[]} */
  const passing = (menus) => found.filter((row) => menus.every(({ name }) => row.dataset[name] === state.get(name)));
  for (const facet of facets) {
    fillFacet(facet, passing(chosen.filter((other) => other !== facet)), state.get(facet.name) ?? "");
  }
  const shown = new Set(passing(chosen));
  for (const row of everyRow) row.hidden = !shown.has(row);
  for (const notes of all(list, ".notes")) {
    const count = all(notes, "[data-row]:not([hidden])").length;
    notes.hidden = count === 0;
    one(notes, ".count").textContent = `${count}`;
  }
  one(list, ".count").textContent = shown.size === rows.length ? `${rows.length}` : `${shown.size} of ${rows.length}`;
  one(list, ".empty").textContent = rows.length === 0 ? "None." : "Nothing passes the filters.";
  one(list, ".empty").hidden = shown.size > 0;
  return rows.length;
}

/**
 * Offers each value that the rows have, with the number of rows that choosing it would leave.
 * @type {(facet: HTMLSelectElement, rows: HTMLElement[], chosen: string) => void}
 */
function fillFacet(facet, rows, chosen) {
  const counts = new Map(chosen ? [[chosen, 0]] : []);
  for (const row of rows) {
    const value = row.dataset[facet.name] ?? "";
    counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  const rank = facet.name === "severity" ? SEVERITIES : [];
  const entries = [...counts].sort(
    ([a, inA], [b, inB]) => rank.indexOf(a) - rank.indexOf(b) || inB - inA || a.localeCompare(b),
  );
  facet.replaceChildren(facet.options[0], ...entries.map(([value, count]) => new Option(`${value} (${count})`, value)));
  facet.value = chosen;
}

/**
 * Opens the folds that the keys name and those around them, and closes the rest. Says whether all were found.
 * @type {(keys: string[]) => boolean}
 */
function openFolds(keys) {
  const candidates = currentParts().flatMap(folds);
  const named = candidates.filter((fold) => keys.includes(fold.dataset.key ?? ""));
  for (const fold of candidates) fold.open = named.some((inner) => fold.contains(inner));
  return named.length >= new Set(keys).size;
}

/**
 * Gives each link its address. A link keeps the program and the order, and drops the filters that could hide its goal.
 * @type {(parent: HTMLElement, state: URLSearchParams) => void}
 */
function aimLinks(parent, state) {
  const roots = new Map(all(parent, ".root").map((root) => [root.dataset.position, root]));
  const kept = [...state].filter(([name]) => name === "sort");
  if (articles.length > 1) kept.unshift(["program", chooser.value]);
  for (const link of parent.querySelectorAll("a")) {
    const { to, owner, root: position } = link.dataset;
    const root = position ? roots.get(position) : undefined;
    const row = link.matches(".permalink") ? link.closest("details") : root;
    const goal = new URLSearchParams(kept);
    goal.set("view", to ?? parent.dataset.view ?? "");
    if (owner) goal.set("owner", owner);
    if (row) goal.set("open", row.dataset.key ?? "");
    if ("class" in link.dataset) goal.set("class", link.textContent ?? "");
    if (root && link.closest(".timeline")) link.title = `${root.dataset.key} (${root.dataset.owner})`;
    link.href = `#${goal}`;
  }
}

/** Brings what the URL names into view: its last open row, its class, or an owner's rows. */
function reveal() {
  const state = readState();
  const view = one(document, ".current");
  const row = folds(view).findLast((fold) => fold.open && !fold.hidden);
  const goal = row ?? view.querySelector(state.has("owner") ? ".list" : ".answer:not(:empty)")?.closest("section");
  if (!goal) return scrollTo(0, 0);
  goal.scrollIntoView();
  row?.querySelector("summary")?.focus({ preventScroll: true });
}

/** @type {(event: MouseEvent) => void} */
function followLink(event) {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  clearTimeout(typingTimer);
  writeState(new URLSearchParams(link.hash.slice(1)), "pushState");
  show();
  reveal();
}

/** @type {(control: HTMLInputElement | HTMLSelectElement, how: "pushState" | "replaceState") => void} */
function applyControl(control, how) {
  const state = readState();
  if (control === chooser) {
    state.set("program", chooser.value);
    state.delete("open");
  } else if (control.value) {
    state.set(control.name, control.value);
  } else {
    state.delete(control.name);
  }
  if (control.name === "severity" && control.value === "note") state.set("open", "notes");
  writeState(state, how);
  show();
}

/** Records in the URL which folds the reader has open. */
function recordFolds() {
  const open = currentParts().flatMap(folds).filter((fold) => fold.open && !fold.parentElement?.closest("details:not([open])"));
  const state = readState();
  state.delete("open");
  for (const fold of open) state.append("open", fold.dataset.key ?? "");
  writeState(state, "replaceState");
}

function coveredHeight() {
  return getComputedStyle(header).position === "sticky" ? header.offsetHeight : 0;
}

/**
 * A browser does not scroll to a focused element that is in the window, even if the header covers it.
 * @type {(event: FocusEvent) => void}
 */
function keepFocusClear(event) {
  const focused = /** @type {HTMLElement} */ (event.target);
  const overlap = coveredHeight() - focused.getBoundingClientRect().top;
  if (overlap > 0 && !header.contains(focused) && focused.matches(":focus-visible")) focused.scrollIntoView();
}

function switchTheme() {
  const { style } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || preferred) === "dark" ? "light" : "dark";
}

function padScrolling() {
  document.documentElement.style.scrollPaddingTop = `${coveredHeight() + 12}px`;
}

document.addEventListener("click", (event) => {
  followLink(event);
  // The fold opens or closes only after the click has been handled.
  if (/** @type {Element} */ (event.target).closest("summary")) setTimeout(recordFolds);
});
document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement) applyControl(target, "pushState");
});
document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => applyControl(target, "replaceState"), TYPING_PAUSE_MS);
});
document.addEventListener("focusin", keepFocusClear);
one(header, "#theme").addEventListener("click", switchTheme);
addEventListener("hashchange", () => {
  clearTimeout(typingTimer);
  show();
  if (readState().has("open")) reveal();
});
// Safari empties the text boxes of a page that comes back from its cache, just after this event.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) setTimeout(show);
});
addEventListener("beforeprint", () => {
  for (const fold of folds(document)) fold.open ||= fold.matches(".unseen, .finding:not([data-severity=note])");
});
addEventListener("afterprint", show);
addEventListener("resize", padScrolling);

document.body.classList.add("live");
show();
padScrolling();
if (location.hash) reveal();
