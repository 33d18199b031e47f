// Serves the built site on loopback, under a subpath, and drives the system's Chromium.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** @param {string} name @returns {string} */
export const dataPath = (name) => join(root, "tests/data", name);

/** @param {string} name @returns {string} */
export const data = (name) => readFileSync(dataPath(name), "utf8");

/**
 * What the command prints as JSON. `scripts/test native` builds it.
 * @param {string[]} words @param {{cwd?: string, input?: string}} options @returns {string}
 */
export function command(words, options) {
  const run = spawnSync(join(root, "target/debug/schedlens"), [...words, "--format", "json"], { ...options, encoding: "utf8" });
  if (run.error) throw run.error;
  return run.stdout;
}

/** @param {string} setting @param {string[]} names @param {string} onMac @returns {string} */
function findBrowser(setting, names, onMac) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = [process.env[setting] ?? "", ...onPath, onMac].find(existsSync);
  if (!found) throw new Error(`Install ${names[0]}, or set ${setting} to its path.`);
  return found;
}

export const findChromium = () => findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"], "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome");
export const findFirefox = () => findBrowser("FIREFOX", ["firefox", "firefox-esr"], "/Applications/Firefox.app/Contents/MacOS/firefox");

async function serve() {
  const server = createServer((request, response) => {
    const name = { "/tools/lens/": "index.html", "/tools/lens/schedlens.html": "schedlens.html" }[request.url ?? ""];
    response.writeHead(name ? 200 : 404, { "content-type": "text/html" }).end(name && readFileSync(join(root, "dist", name)));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
  return { server, address: `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/tools/lens/` };
}

export async function start() {
  const { server, address } = await serve();
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });
  return {
    address,
    /**
     * A page in a fresh profile, with its requests and errors.
     * @param {import("playwright-core").BrowserContextOptions & {url?: string}} options
     */
    async open({ url = address, ...options } = {}) {
      const context = await browser.newContext({ viewport: { width: 1360, height: 900 }, permissions: ["clipboard-read", "clipboard-write"], ...options });
      const page = await context.newPage();
      page.setDefaultTimeout(Number(process.env.BROWSER_TIMEOUT_MS ?? 30_000));
      /** @type {{requests: string[], errors: string[]}} */
      const seen = { requests: [], errors: [] };
      page.on("request", (request) => /^(blob|data):/.test(request.url()) || seen.requests.push(request.url()));
      page.on("pageerror", (error) => seen.errors.push(error.message));
      page.on("console", (message) => message.type() === "error" && seen.errors.push(message.text()));
      await page.goto(url);
      await page.locator("main").waitFor();
      return { page, ...seen };
    },
    async stop() {
      await browser.close();
      server.close();
    },
  };
}
