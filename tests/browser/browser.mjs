// Starts a browser and drives it through WebDriver, so that keys, clicks and history are the real ones.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

export const TAB = "\uE004";
export const ENTER = "\uE007";

const PATIENCE_MS = 60_000;

const chromiumFlags = [
  "--headless",
  "--disable-gpu",
  "--disable-background-networking",
  "--disable-component-update",
  // Chromium does not start as root with its sandbox on.
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
];

const ENGINES = {
  chromium: { driver: ["chromedriver"], capabilities: { "goog:chromeOptions": { args: chromiumFlags } } },
  webkit: { driver: ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1000x24", "WebKitWebDriver"] },
};

/** Asks until the answer is the expected one or patience runs out, and gives the last answer. */
export async function settled(ask, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const answer = await ask();
    if (isDeepStrictEqual(answer, expected) || Date.now() > deadline) return answer;
    await pause(50);
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export class Browser {
  async start(engine) {
    const { driver, capabilities = {} } = ENGINES[engine];
    const port = await freePort();
    this.process = spawn(driver[0], [...driver.slice(1), `--port=${port}`], { detached: true, stdio: "ignore" });
    this.address = `http://127.0.0.1:${port}`;
    await settled(() => fetch(`${this.address}/status`).then(({ ok }) => ok, () => false), true);
    const { sessionId } = await this.post("session", { capabilities: { alwaysMatch: capabilities } });
    this.address += `/session/${sessionId}`;
    await this.post("window/rect", { width: 1280, height: 800 });
  }

  async stop() {
    try {
      await fetch(this.address, { method: "DELETE" });
    } finally {
      // The driver leads a process group, which holds the X server too.
      process.kill(-this.process.pid);
    }
  }

  async post(command, body = {}) {
    const response = await fetch(`${this.address}/${command}`, { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${command} ${JSON.stringify(body)}: ${value.error}: ${value.message}`);
    return value;
  }

  /** Loads the page afresh, even if only the fragment differs. */
  async open(url) {
    await this.post("url", { url: "about:blank" });
    await this.post("url", { url });
  }

  /** Runs a function in the page. Its first argument gives the visible elements that match a selector. */
  run(action, ...args) {
    const visible = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
    return this.post("execute/sync", { script: `return (${action})(${visible}, ...arguments)`, args });
  }

  texts(selector) {
    return this.run((visible, it) => visible(it).map((found) => found.textContent.replace(/\s+/g, " ").trim()), selector);
  }

  async find(selector, text = "") {
    const search = (visible, it, part) => visible(it).find((found) => found.textContent.includes(part));
    const found = await this.run(search, selector, text);
    if (!found) throw new Error(`no visible ${selector} holds "${text}"`);
    return found;
  }

  async click(selector, text) {
    const element = await this.find(selector, text);
    // WebKit's driver does not always scroll far enough by itself.
    await this.run((_, it) => it.scrollIntoView({ block: "center" }), element);
    await this.post(`element/${Object.values(element)[0]}/click`);
  }

  async type(selector, text) {
    await this.post(`element/${Object.values(await this.find(selector))[0]}/value`, { text });
  }

  /** Chooses from a menu. The open menu is the system's, which WebDriver cannot reach. */
  async choose(selector, value) {
    // WebKit's Back skips the entries of a page that had no real click or key.
    await this.click("h1");
    const change = (visible, it, chosen) => {
      Object.assign(visible(it)[0], { value: chosen }).dispatchEvent(new Event("change", { bubbles: true }));
    };
    await this.run(change, selector, value);
  }

  press(value) {
    const actions = [{ type: "keyDown", value }, { type: "keyUp", value }];
    return this.post("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }
}
