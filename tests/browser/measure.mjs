// Prints the page's figures for docs/performance.md, and takes the README's screenshot.
// Given the path of another release's schedlens.html, it also compares how soon the two are usable.

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { data, root, start } from "./harness.mjs";

/** @param {number[]} times @returns {number} */
const median = (times) => times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];

const ownFile = join(root, "dist/schedlens.html");
console.log(`gzipped: ${gzipSync(readFileSync(ownFile)).length} bytes`);

const site = await start();
const { page } = await site.open({ viewport: { width: 1360, height: 900 } });
await page.getByRole("button", { name: "The class reserves no GPU" }).last().click();
await page.getByText("Preview fix").click();
await page.getByText("plan_class_spec.xml, line").first().click();
await page.waitForTimeout(200);
await page.screenshot({ path: join(root, "docs/screenshot.png") });

await page.getByRole("button", { name: "Clear" }).click();
await page.fill("#spec", data("plan-classes/specs/gpu.xml"));
const requests = ["win_rtx3080", "mac_m1_c8_0", "win_rx6700xt"].map((name) => data(`plan-classes/hosts/${name}.xml`));
const times = [];
for (let round = 0; round < 21; round++) {
  await page.waitForTimeout(1200);
  times.push(await page.evaluate(async (request) => {
    const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const box = /** @type {HTMLTextAreaElement} */ (document.getElementById("host"));
    const before = document.getElementById("verdict")?.textContent;
    const started = performance.now();
    box.value = request;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    do await painted();
    while (document.getElementById("verdict")?.textContent === before);
    return performance.now() - started;
  }, requests[round % requests.length]));
}
console.log(`paste to painted verdict: median ${median(times).toFixed(0)} ms (${(median(times) / 16.7).toFixed(1)} frames), first ${times[0].toFixed(0)} ms`);

const pause = await page.evaluate(async (log) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", log.repeat(10e6 / log.length));
  const started = performance.now();
  let [last, longest] = [started, 0];
  document.getElementById("host")?.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  do {
    await new Promise(requestAnimationFrame);
    [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
  } while (document.querySelector("progress"));
  return { total: last - started, longest };
}, data("client/captures/8.2.15-apple/apple-m2--debug/event_log.txt"));
console.log(`10 MB log: ${pause.total.toFixed(0)} ms in all, longest frame ${pause.longest.toFixed(0)} ms`);

/** From the start of navigation until the first text box is painted. @param {string} file @returns {Promise<number>} */
async function timeToUsable(file) {
  const { page: fresh } = await site.open();
  await fresh.addInitScript(() => {
    const look = () => (document.querySelector("textarea") ? setTimeout(() => performance.mark("usable")) : requestAnimationFrame(look));
    look();
  });
  await fresh.goto(pathToFileURL(file).href);
  const mark = await fresh.waitForFunction(() => performance.getEntriesByName("usable")[0]?.startTime, null, { polling: 500 });
  const time = await mark.jsonValue();
  await fresh.context().close();
  return time;
}

if (process.argv[2]) {
  /** @type {number[][]} */
  const [own, other] = [[], []];
  for (let round = 0; round < 11; round++) {
    own.push(await timeToUsable(ownFile));
    other.push(await timeToUsable(resolve(process.argv[2])));
  }
  console.log(`opening the file: ${median(own).toFixed(0)} ms, the other ${median(other).toFixed(0)} ms: ${(median(own) / median(other)).toFixed(2)} times`);
}
await site.stop();
