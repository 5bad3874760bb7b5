// Uses the HTML report as a reader would. Run as `node report.mjs chromium|webkit PATH-TO-LOADLINT`.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { Browser, ENTER, settled, TAB } from "./browser.mjs";

const [engine, program] = process.argv.slice(2);
const app = fileURLToPath(new URL("../../testdata/report", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "loadlint"));
const browser = new Browser();
const VIEWS = ["launch", "findings", "owners", "hooks", "contests", "classes", "problems"];
const LONG_ROOT = "+[CheckoutPaymentMethodSelectionConfirmationViewController load]";

const loadlint = (cwd, ...args) => spawnSync(resolve(program), args, { cwd, encoding: "utf8" });
const json = (...args) => JSON.parse(loadlint(app, ...args, "--format", "json").stdout);
const appView = () => json("cost").programs.find(({ name }) => name === "App");
const fragment = () => browser.run(() => Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
const address = () => browser.run(() => location.href);
const options = (name) => browser.run((visible, it) => [...visible(it)[0].options].map(({ text }) => text), `[name=${name}]`);
const expect = async (ask, expected) => assert.deepEqual(await settled(ask, expected), expected);
const expectTexts = (selector, expected) => expect(() => browser.texts(selector), expected);

function report(folder, name, ...flags) {
  const { status, stderr } = loadlint(folder, "report", "-o", join(scratch, name), ...flags);
  assert.equal(status, 0, stderr);
  return pathToFileURL(join(scratch, name)).href;
}

function reportOf(name, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(join(scratch, name, path, ".."), { recursive: true });
    writeFileSync(join(scratch, name, path), text);
  }
  return report(join(scratch, name), `${name}.html`);
}

const loader = (name, body) => `@interface ${name} : NSObject\n@end\n@implementation ${name}\n+ (void)load { ${body} }\n@end\n`;

/** Each block's share of the timeline's width. */
const blockShares = () =>
  browser.run((visible) =>
    [...visible(".blocks")[0].children].map((block) => block.getBoundingClientRect().width / block.parentElement.clientWidth),
  );

function assertNear(shares, expected) {
  assert.equal(shares.length, expected.length);
  assert.ok(shares.every((share, index) => Math.abs(share - expected[index]) < 0.005), `${shares} is not ${expected}`);
}

const page = report(app, "app.html");
before(() => browser.start(engine));
after(async () => {
  await browser.stop();
  rmSync(scratch, { recursive: true });
});

test("it opens with the app's name, what was not read and what to fix first", async () => {
  await browser.open(page);
  const opening = await browser.texts("h1, .unseen summary, h2");
  assert.deepEqual([opening[0], opening[2]], ["App before main", "Fix first"]);
  assert.match(opening[1], /incomplete.*Closed/);
  const savings = appView().cost.savings.slice(0, 5);
  await expectTexts(".saving a", savings.map(({ label }) => label));
  await expectTexts(".saving .advice", savings.map(({ advice }) => advice));
  await browser.click(".saving a", "+[Store load]");
  await expectTexts(".root[open] summary code", ["+[Store load]"]);
});

test("roots are ranked or in launch order", async () => {
  const { cost, events } = appView();
  const [ranked, inOrder] = [cost.roots, events.filter(({ depth }) => depth === 0)].map((it) => it.map(({ label }) => label));
  assert.notDeepEqual(ranked, inOrder);
  await browser.open(page);
  await expectTexts(".root summary code", ranked);
  await browser.choose("[name=sort]", "launch");
  await expectTexts(".root summary code", inOrder);
  await browser.post("back");
  await expectTexts(".root summary code", ranked);
});

test("a root opens from its row or its block, to its call tree and what deleting it saves", async () => {
  const store = appView().cost.roots.find(({ label }) => label === "+[Store load]");
  for (const [selector, text] of [[".root summary", store.label], [`.blocks [data-root="${store.position}"]`, ""]]) {
    await browser.open(page);
    await browser.click(selector, text);
    await expectTexts(".root[open] .saves b", [`Deleting it saves ${store.saved.score.toFixed(1)}:`]);
    const calls = (await browser.texts(".root[open] .calls li")).join("\n");
    assert.match(calls, /\+\[Settings read\].*shared[\s\S]*\+\[Store open\][\s\S]*fopen.*App\/App.m:27[\s\S]*not followed/);
    await expect(async () => (await fragment()).open, store.label);
  }
});

test("the timeline's widths add up to the total", async () => {
  const { roots, total } = appView().cost;
  assert.ok(roots.reduce((sum, root) => sum + root.counts.score, 0) > total.score, "the roots share no work");
  await browser.open(page);
  const shares = roots.toSorted((a, b) => a.position - b.position).map((root) => root.first.score / total.score);
  assertNear(await blockShares(), [...shares, 1 - shares.reduce((a, b) => a + b)]);
});

test("a profile ranks the roots and sizes their blocks", async () => {
  await browser.open(report(app, "measured.html", "--profile", "launch.folded"));
  assert.match((await browser.texts(".root summary"))[0], /\+\[Banner load\].*30\.0 ms score/);
  await expectTexts(".unattributed summary", ["10.0 ms before main is in no known root"]);
  assertNear((await blockShares()).filter((share) => share > 0), [0.6, 0.2, 0.2]);
});

test("an owner leads to its roots", async () => {
  await browser.open(`${page}#view=owners`);
  await browser.click("[data-row] a", "Tracker");
  await expectTexts(".root .owner", ["Tracker", "Tracker"]);
});

test("hooked and contested methods are chains, in each program that has them", async () => {
  for (const name of ["App", "Tool"]) {
    await browser.open(`${page}#program=${name}`);
    await browser.click("nav a", "Hooked");
    const { hooked } = json("swizzles").programs.find((it) => it.name === name);
    await expectTexts(".hook h3", ["-[UIViewController viewDidAppear:]"]);
    await expectTexts(".hook li code", hooked.find(({ method }) => method.startsWith("-[UIViewController ")).runs);
  }
  await browser.open(`${page}#view=contests`);
  await expectTexts(".contest code", ["-[Store refresh]", "Store(Sync)", "Store"]);
});

test("a class has the answer that `why` gives", async () => {
  const verdicts = {
    Store: /realized before main/,
    Settings: /by launch code/,
    Receipt: /its first message does/,
    UIViewController: /realized before main/,
    NSUserDefaults: /by launch code/,
    UISwitch: /its first message does/,
  };
  for (const [name, verdict] of Object.entries(verdicts)) {
    const { summary, details, chain } = json("why", name).answers.find((answer) => answer.program === "App");
    assert.match(summary, verdict);
    await browser.open(`${page}#view=classes`);
    await browser.type("[name=class]", name);
    await expectTexts(".answer p", [summary, ...details]);
    await expectTexts(".answer .chain code", chain.map(({ label }) => label));
  }
});

test("a typo is no class, and neither is one of another program", async () => {
  await browser.open(`${page}#view=classes&class=Reciept`);
  assert.match((await browser.texts(".answer"))[0], /^No class named “Reciept”/);
  await browser.click(".suggestions a", "Receipt");
  assert.match((await browser.texts(".answer"))[0], /^Nothing that was read realizes Receipt/);
  await browser.choose("#program", "Tool");
  assert.match((await browser.texts(".answer"))[0], /^No class named “Receipt”/);
});

test("findings have owners, narrow with counts and follow the program, and notes are folded", async () => {
  await browser.open(`${page}#view=findings`);
  await expectTexts(".finding .severity", ["error", "warning", "warning"]);
  await expectTexts(".notes > summary", ["Notes 1"]);
  assert.deepEqual(await options("severity"), ["All severities", "error (1)", "warning (2)", "note (1)"]);
  assert.deepEqual(await options("owner"), ["All owners", "App (3)", "Tracker (1)"]);
  await browser.choose("[name=rule]", "io-before-main");
  await expectTexts("h2", ["Findings 3 of 4"]);
  assert.deepEqual(await options("owner"), ["All owners", "App (2)", "Tracker (1)"]);
  await browser.choose("[name=owner]", "App");
  await expectTexts(".finding .owner", ["App", "App"]);
  await browser.choose("[name=owner]", "");
  await browser.choose("[name=severity]", "note");
  await expectTexts(".finding .owner", ["Tracker"]);
  await browser.choose("[name=severity]", "warning");
  await browser.choose("#program", "Tool");
  assert.match((await browser.texts(".finding summary")).join("\n"), /^warning \+\[Pause load\][^\n]*$/);
});

test("a link reaches one finding, even a folded note", async () => {
  const note = json("check").findings.find(({ severity }) => severity === "note");
  await browser.open(`${page}#program=Tool&view=findings`);
  await browser.click(".notes > summary");
  await browser.click(".finding summary", note.message);
  await browser.click(".finding[open] .permalink");
  assert.deepEqual(await fragment(), { program: "Tool", view: "findings", open: note.fingerprint });
  await browser.open(await address());
  await expectTexts(".finding[open] .subject", [`${note.message} ${note.rule}`]);
  assert.ok(await browser.run(() => document.activeElement.matches(".finding[open] > summary")));
  await expectTexts("#stale", []);
  await browser.open(`${page}#view=findings&open=gone`);
  await expectTexts("#stale", ["The link names something that is not in this report."]);
});

test("Back, Forward and reload keep the name, the controls and the data together", async () => {
  const seen = () =>
    browser.run((visible) => [
      document.title,
      ...visible("select, input").map(({ value }) => value),
      ...visible("h1, .root summary code, .root[open] .saves").map(({ textContent }) => textContent),
    ]);
  await browser.open(page);
  const first = await seen();
  await browser.choose("#program", "Tool");
  await browser.type("[name=q]", "PAUSE load");
  await expectTexts(".root summary code", ["+[Pause load]"]);
  await browser.click(".root summary");
  await expect(fragment, { program: "Tool", q: "PAUSE load", open: "+[Pause load]" });
  const second = await seen();
  assert.deepEqual(second.slice(0, 3), ["Tool before main", "Tool", "PAUSE load"]);
  for (const [command, expected] of [["refresh", second], ["back", first], ["forward", second]]) {
    await browser.post(command);
    await expect(seen, expected);
  }
  await browser.post("url", { url: report(app, "elsewhere.html") });
  await browser.post("back");
  await expect(seen, second);
});

test("users' text stays text, in the URL too", async () => {
  const name = `<img src=x onerror="document.title='ran'"> & 100% #+=`;
  const image = (it) => `[[image]]\nname = ${JSON.stringify(it)}\nkind = "executable"\nsources = ["Vendor/*/*.m"]\n`;
  const awkward = reportOf("awkward", {
    "loadlint.toml": image("Plain") + image(name),
    [`Vendor/${name}/a.m`]: loader("Heavy", 'fopen("</script>", "r");'),
  });
  await browser.open(awkward);
  await browser.choose("#program", name);
  await browser.choose("[name=owner]", name);
  await browser.open(await address());
  await expectTexts("#name, .root .owner", [name, name]);
  const everywhere = Object.fromEntries(["class", "q", "owner", "rule", "open"].map((key) => [key, name]));
  for (const view of ["findings", "classes", name]) {
    await browser.open(`${awkward}#${new URLSearchParams({ ...everywhere, view, program: name })}&sort=%E0%`);
    assert.deepEqual(await browser.run(() => [document.images.length, document.title]), [0, `${name} before main`]);
  }
});

test("at phone width nothing scrolls inside or sideways, owners show and words stay whole", async () => {
  // No desktop window gets as narrow as a phone, but a frame does.
  for (const view of VIEWS) {
    const source = `app.html#${new URLSearchParams({ view, open: "+[Store load]", class: "Settings" })}`;
    writeFileSync(join(scratch, "phone.html"), `<iframe src="${source}" width="375" height="600"></iframe>`);
    await browser.open(pathToFileURL(join(scratch, "phone.html")).href);
    await browser.post("frame", { id: 0 });
    const faults = await browser.run((visible) => {
      const faults = visible("main *").filter((it) => /auto|scroll/.test(getComputedStyle(it).overflow)).map((it) => it.className);
      if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
      const texts = visible("main *").flatMap((it) => [...it.childNodes]).filter((it) => it instanceof Text);
      for (const text of texts) {
        for (const word of text.data.matchAll(/[A-Z]*[a-z]+/g)) {
          const range = new Range();
          range.setStart(text, word.index);
          range.setEnd(text, word.index + word[0].length);
          const lines = [...range.getClientRects()].filter(({ width }) => width > 0).map(({ top }) => top);
          if (new Set(lines).size > 1) faults.push(`${word} is broken`);
        }
      }
      return faults;
    });
    assert.deepEqual(faults, [], view);
    if (view === "launch") assert.ok((await browser.texts(".root summary code")).includes(LONG_ROOT));
    if (view === "launch" || view === "findings") assert.ok((await browser.texts("details .owner")).includes("App"));
  }
});

test("the keyboard reaches every control and opens a row", async () => {
  for (const view of ["findings", "classes", "launch"]) {
    await browser.open(`${page}#view=${view}`);
    const stops = await browser.run((visible) => {
      window.unreached = new Set(visible("a:not(.timeline a), input, select, button, summary"));
      addEventListener("focusin", ({ target }) => window.unreached.delete(target));
      return window.unreached.size;
    });
    for (let stop = 0; stop < stops; stop++) await browser.press(TAB);
    await expect(() => browser.run(() => [...window.unreached].map((it) => it.outerHTML)), []);
  }
  await browser.press(ENTER);
  await expect(async () => (await browser.texts(".root[open] .saves")).length, 1);
});

test("with 2,000 roots, focus is never under the header, and the filter and the theme work", async () => {
  const modules = Array.from({ length: 2000 }, (_, number) => loader(`Module${number}`, ""));
  await browser.open(`${reportOf("large", { "Modules.m": modules.join("") })}#open=%2B%5BModule999+load%5D`);
  const isFocusClear = () =>
    browser.run((visible) => {
      const { top } = document.activeElement.getBoundingClientRect();
      return scrollY > 0 && top >= visible("header")[0].getBoundingClientRect().bottom && top < innerHeight;
    });
  await expect(isFocusClear, true);
  await browser.run(() => scrollBy(0, document.querySelector(".root[open] .permalink").getBoundingClientRect().top - 10));
  await browser.press(TAB);
  await expect(isFocusClear, true);

  await browser.type("[name=q]", "module1999");
  await expectTexts(".list h2", ["Roots 1 of 2000"]);
  const background = () => browser.run(() => getComputedStyle(document.body).backgroundColor);
  const first = await background();
  await browser.click("#theme");
  assert.notEqual(await background(), first);
});

test("print has every view of the program in dark on white, with warnings open and no controls", async () => {
  await browser.open(page);
  await browser.click("#theme");
  const colors = await browser.run(() => {
    for (const { media } of document.styleSheets[0].cssRules) {
      if (media) media.mediaText = media.mediaText === "print" ? "all" : "not all";
    }
    dispatchEvent(new Event("beforeprint"));
    const { color, backgroundColor } = getComputedStyle(document.body);
    return [color, backgroundColor];
  });
  assert.deepEqual(colors, ["rgb(0, 0, 0)", "rgb(255, 255, 255)"]);
  await expectTexts("nav, select, input, button", []);
  const views = await browser.run((visible) => visible("[data-view]").map(({ dataset }) => dataset.view));
  assert.deepEqual(views.toSorted(), VIEWS.toSorted());
  await expectTexts(".finding[open] .severity", ["error", "warning", "warning"]);
});
