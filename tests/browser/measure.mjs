// Prints the page's figures for docs/performance.md. Given the path of another release's
// schedlens.html, it measures that too, with the two taking turns.

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { data, root, start } from "./harness.mjs";

/** @typedef {import("playwright-core").Page} Page */

const FRAME_MS = 1000 / 60;
const files = [join(root, "dist/schedlens.html"), ...process.argv.slice(2, 3).map((path) => resolve(path))];
const site = await start();

/** @param {number[]} times @returns {number} */
const median = (times) => times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];

/**
 * Prints the median of each file, and gives the first.
 * @param {string} title @param {number} rounds
 * @param {(fileIndex: number, round: number) => Promise<number>} measure @returns {Promise<number>}
 */
async function compare(title, rounds, measure) {
  /** @type {number[][]} */
  const times = files.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const index of files.keys()) times[index].push(await measure(index, round));
  }
  const [own, other] = times.map(median);
  const comparison = other ? `, the other ${other.toFixed(0)} ms: ${(own / other).toFixed(2)} times` : "";
  console.log(`${title}: ${own.toFixed(0)} ms${comparison} (medians of ${rounds})`);
  return own;
}

/** @param {string} file @returns {Promise<Page>} */
async function openWithSpec(file) {
  const { page } = await site.open({ url: pathToFileURL(file).href });
  await page.fill("#spec", data("plan-classes/specs/gpu.xml"));
  return page;
}

/** @param {Page} page @param {string} request @returns {Promise<number>} */
async function timeToVerdict(page, request) {
  const time = await page.evaluate(async (request) => {
    const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const box = /** @type {HTMLTextAreaElement} */ (document.getElementById("host"));
    const before = document.getElementById("verdict")?.textContent;
    const started = performance.now();
    box.value = request;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    do await painted();
    while (document.getElementById("verdict")?.textContent === before);
    return performance.now() - started;
  }, request);
  // The fixes follow the verdict, and must not run into the next measurement.
  await page.waitForTimeout(1200);
  return time;
}

/** From the start of navigation until the first text box is painted. @param {string} file @returns {Promise<number>} */
async function timeToUsable(file) {
  const { page } = await site.open();
  await page.addInitScript(() => {
    const look = () => (document.querySelector("textarea") ? setTimeout(() => performance.mark("usable")) : requestAnimationFrame(look));
    look();
  });
  await page.goto(pathToFileURL(file).href);
  const mark = await page.waitForFunction(() => performance.getEntriesByName("usable")[0]?.startTime, null, { polling: 500 });
  const time = await mark.jsonValue();
  await page.context().close();
  return time;
}

/** @param {Page} page @returns {Promise<{total: number, longestFrame: number}>} */
function pasteLargeLog(page) {
  return page.evaluate(async (log) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", log.repeat(10e6 / log.length));
    const started = performance.now();
    let last = started;
    let longestFrame = 0;
    document.getElementById("host")?.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    do {
      await new Promise(requestAnimationFrame);
      longestFrame = Math.max(longestFrame, performance.now() - last);
      last = performance.now();
    } while (document.querySelector("progress"));
    return { total: last - started, longestFrame };
  }, data("client/captures/8.2.15-apple/apple-m2--debug/event_log.txt"));
}

console.log(`gzipped: ${gzipSync(readFileSync(files[0])).length} bytes`);
await compare("opening the file", 11, (index) => timeToUsable(files[index]));

const pages = await Promise.all(files.map(openWithSpec));
await pages[0].waitForTimeout(1200);
const requests = ["win_rtx3080", "mac_m1_c8_0", "win_rx6700xt"].map((name) => data(`plan-classes/hosts/${name}.xml`));
const paste = await compare("paste to painted verdict", 21, (index, round) => timeToVerdict(pages[index], requests[round % requests.length]));
console.log(`which is ${(paste / FRAME_MS).toFixed(1)} frames`);

const { total, longestFrame } = await pasteLargeLog(pages[0]);
console.log(`10 MB log: ${total.toFixed(0)} ms in all, longest frame ${longestFrame.toFixed(0)} ms`);
await site.stop();
