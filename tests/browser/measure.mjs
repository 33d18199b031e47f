// Prints the page's figures for docs/performance.md, and takes the README's screenshot.

import { join } from "node:path";
import { data, root, start } from "./harness.mjs";

const site = await start();
const { page } = await site.open({ viewport: { width: 1360, height: 860 } });
await page.getByRole("button", { name: "The class reserves no GPU" }).last().click();
await page.getByText("Preview fix").click();
await page.screenshot({ path: join(root, "docs/screenshot.png") });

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
const [first, median] = [times[0], times.toSorted((a, b) => a - b)[10]];
console.log(`paste to painted verdict: median ${median.toFixed(0)} ms (${(median / 16.7).toFixed(1)} frames), first ${first.toFixed(0)} ms`);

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
await site.stop();
