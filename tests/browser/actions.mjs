// What the Chromium tests do to the page. Importing this starts the site and checks every page.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, afterEach } from "node:test";
import { data, start } from "./harness.mjs";

/** @typedef {import("playwright-core").Page} Page */

export const site = await start();
export const mac = data("dispatch/requests/m2-8.0-both.xml");
const scratch = mkdtempSync(join(tmpdir(), "schedlens-"));

/** @type {Awaited<ReturnType<typeof site.open>>[]} */
const opened = [];
after(async () => {
  await site.stop();
  rmSync(scratch, { recursive: true });
});
afterEach(async () => {
  for (const { page, errors, requests } of opened.splice(0)) {
    await page.context().close();
    assert.deepEqual(errors, []);
    assert.equal(new Set(requests).size, 1, "the page itself is the only request");
  }
});

/** @param {Parameters<typeof site.open>[0]} [options] */
export async function open(options) {
  const one = await site.open(options);
  opened.push(one);
  return one.page;
}

export const button = (/** @type {Page} */ page, /** @type {string} */ name) => page.getByRole("button", { name }).locator("visible=true").first();
export const finding = (/** @type {Page} */ page, /** @type {string} */ code) => page.locator(`[data-code="${code}"]`).first();
export const verdictSays = (/** @type {Page} */ page, /** @type {string} */ words) => page.locator("#verdict", { hasText: words }).waitFor();
export const says = (/** @type {Page} */ page, /** @type {string} */ words) => page.getByText(words).locator("visible=true").first().waitFor();
export const isAllWell = (/** @type {Page} */ page) => page.locator('#verdict[data-tone="good"]').waitFor();
export const clipboard = (/** @type {Page} */ page) => page.evaluate(() => navigator.clipboard.readText());
export const settled = (/** @type {Page} */ page) => page.locator("#matrix-0-0").waitFor();
export const chips = (/** @type {Page} */ page) => page.locator(".chips .chip > :first-child").allTextContents();
export const focused = (/** @type {Page} */ page) => page.evaluate(() => document.activeElement?.id || document.activeElement?.textContent || "");

/** What is off the screen is otherwise not laid out, and so could hide a fault. */
export const layOutAll = (/** @type {Page} */ page) => page.addStyleTag({ content: ".output * { content-visibility: visible !important; }" });

/** @param {Page} page @param {string} name @returns {Promise<Buffer>} */
export async function download(page, name) {
  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await saved.path());
}

/** @param {Page} page @param {string} selector @param {string} text */
export async function paste(page, selector, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.locator(selector).focus();
  await page.keyboard.press("ControlOrMeta+v");
}

/**
 * Writes a folder of this name, and gives its path.
 * @param {string} name @param {Record<string, Buffer | string>} files @returns {string}
 */
export function folder(name, files) {
  const root = join(mkdtempSync(join(scratch, "case-")), name);
  mkdirSync(root);
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), bytes);
  }
  return root;
}

/**
 * A real drag from outside the browser, which a made-up event is not: that holds no folder.
 * @param {Page} page @param {string} selector @param {string[]} files
 */
export async function dropPaths(page, selector, files) {
  await page.locator(selector).scrollIntoViewIfNeeded();
  const box = await page.locator(selector).boundingBox();
  assert.ok(box);
  const session = await page.context().newCDPSession(page);
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await session.send("Input.dispatchDragEvent", { type, x: box.x + 10, y: box.y + 10, data: { items: [], files, dragOperationsMask: 1 } });
  }
}

/** @param {Page} page @param {string} selector @param {Record<string, Buffer | string>} files */
export async function drop(page, selector, files) {
  const root = folder("dropped", files);
  await dropPaths(page, selector, Object.keys(files).map((name) => join(root, name)));
}
