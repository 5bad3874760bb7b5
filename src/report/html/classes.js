// Answers for the class that the reader names, from the templates in the page.

const MAX_SUGGESTIONS = 12;
const MAX_TYPOS = 2;

/** @type {WeakMap<Element, Map<string, string>>} */
const indexes = new WeakMap();

/**
 * The id of the template for each class of a program.
 * @type {(lookup: Element) => Map<string, string>}
 */
function indexOf(lookup) {
  const index = indexes.get(lookup) ?? new Map();
  if (index.size > 0) return index;
  for (const group of lookup.querySelectorAll("[data-answer]")) {
    const id = `answer-${group.getAttribute("data-answer")}`;
    for (const name of group.textContent?.split("\n") ?? []) index.set(name, id);
  }
  indexes.set(lookup, index);
  return index;
}

/** @type {(a: string, b: string) => number} */
function editDistance(a, b) {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let line = 0; line < a.length; line++) {
    const row = [line + 1];
    for (let column = 0; column < b.length; column++) {
      const replaced = above[column] + (a[line] === b[column] ? 0 : 1);
      row.push(Math.min(replaced, above[column + 1] + 1, row[column] + 1));
    }
    above = row;
  }
  return above[b.length];
}

/**
 * The names that hold the typed text or nearly are it, the nearest first.
 * @type {(typed: string, names: Iterable<string>) => string[]}
 */
function suggestions(typed, names) {
  const wanted = typed.toLowerCase();
  const near = [];
  for (const name of names) {
    const extra = name.length - wanted.length;
    if (name.toLowerCase().includes(wanted)) {
      near.push({ name, distance: extra });
    } else if (Math.abs(extra) <= MAX_TYPOS) {
      const distance = editDistance(wanted, name.toLowerCase());
      if (distance <= MAX_TYPOS) near.push({ name, distance });
    }
  }
  near.sort((a, b) => a.distance - b.distance);
  return near.slice(0, MAX_SUGGESTIONS).map(({ name }) => name);
}

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @type {(name: string, index: Map<string, string>) => Node[]} */
function answerFor(name, index) {
  const template = document.getElementById(index.get(name) ?? "");
  if (template instanceof HTMLTemplateElement) {
    const answer = document.importNode(template.content, true);
    for (const blank of answer.querySelectorAll("var")) blank.replaceWith(name);
    return [answer];
  }
  const links = suggestions(name, index.keys()).map((other) => element("a", "", element("code", "", other)));
  for (const link of links) link.dataset.class = "";
  return [
    element("p", "unknown", `No class named “${name}” is in what was read of this program, or in the system.`),
    ...(links.length > 0 ? [element("p", "suggestions", "Did you mean ", ...links)] : []),
  ];
}

document.addEventListener("shown", (event) => {
  const lookup = /** @type {Element} */ (event.target).querySelector(".lookup");
  if (!lookup) return;
  const name = lookup.querySelector("input")?.value.trim();
  lookup.querySelector(".answer")?.replaceChildren(...(name ? answerFor(name, indexOf(lookup)) : []));
});
