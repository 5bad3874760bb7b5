// Lets long names and paths wrap between their words, which a browser cannot tell apart.

const LONG_RUN = /\S{26,}/;
/** Only what may not fit a line on a phone is split at its capitals. */
const OVERLONG_RUN = /\S{35,}/;
const AFTER_PUNCTUATION = /(?<=[/:_])(?=[A-Za-z@])|(?=[(+]\w)/;
const BEFORE_CAPITAL = /(?<=[a-z])(?=[A-Z])/;

/** @type {WeakSet<Node>} */
const done = new WeakSet();

/** @type {(text: string) => string[]} */
function pieces(text) {
  const split = text.split(AFTER_PUNCTUATION);
  return split.flatMap((piece) => (OVERLONG_RUN.test(piece) ? piece.split(BEFORE_CAPITAL) : piece));
}

/** @type {(parent: Element) => void} */
function addBreaks(parent) {
  const walker = document.createTreeWalker(parent, NodeFilter.SHOW_TEXT);
  const long = [];
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    if (LONG_RUN.test(node.data) && !node.parentElement?.closest("select, .class-index")) long.push(node);
  }
  for (const node of long) {
    node.replaceWith(...pieces(node.data).flatMap((piece) => [document.createElement("wbr"), piece]).slice(1));
  }
}

document.addEventListener("shown", (event) => {
  const view = /** @type {Element} */ (event.target);
  for (const part of done.has(view) ? view.querySelectorAll(".answer") : [view]) addBreaks(part);
  done.add(view);
});
