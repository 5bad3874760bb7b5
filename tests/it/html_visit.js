// Uses the report as a reader would, then replaces the page with what was seen.

const box = /** @type {HTMLInputElement} */ (document.querySelector("input[type=search]"));

/**
 * @param {string} selector
 * @returns {number}
 */
function countShown(selector) {
  return Array.from(document.querySelectorAll(selector)).filter((element) => element.checkVisibility()).length;
}

const seen = ["MODULE1999 load", "heavy", ".*", ""].map((words) => {
  box.value = words;
  box.dispatchEvent(new Event("input"));
  const count = document.querySelector(".timeline .count")?.textContent;
  return `[${words}] shows ${countShown(".event")} roots (${count}) and ${countShown(".finding")} findings`;
});

const backgrounds = [1, 2].map(() => {
  document.getElementById("theme")?.click();
  return getComputedStyle(document.body).backgroundColor;
});
seen.push(`${new Set(backgrounds).size} backgrounds, ${document.images.length} images`);

document.documentElement.textContent = seen.join("\n");
