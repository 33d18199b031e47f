// Each user's way in, the timeline, and what is in view.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, clipboard, download, drop, dropPaths, finding, focused, mac, open, paste, says, settled, verdictSays } from "./actions.mjs";
import { data, dataPath } from "./harness.mjs";

/** @typedef {import("./actions.mjs").Page} Page */

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

const isInView = (/** @type {Page} */ page, /** @type {string} */ selector) =>
  page.waitForFunction((selector) => {
    const box = document.querySelector(selector)?.getBoundingClientRect();
    return box && box.height > 0 && box.top >= 0 && box.bottom <= innerHeight + 1;
  }, selector);

test("a volunteer opens their folder, and gets a checklist that speaks to them", async () => {
  const page = await open();
  await says(page, "C:\\ProgramData\\BOINC");
  await page.getByLabel("Open my BOINC folder").locator("visible=true").setInputFiles(dataPath("lifelike/l03/data"));
  await verdictSays(page, "Who acts: you.");
  assert.equal(await page.locator('#checklist [data-tone="error"]').count(), 3);
  assert.equal(await page.locator("#reply").isVisible(), false);
  assert.match(await page.inputValue("#host"), /Starting BOINC client/);
  assert.deepEqual(await page.locator("#projects .outcome").allTextContents(), ["a task is suspended", "no new tasks", "no answer"]);
});

test("a volunteer without the folder gets steps from their log, and a helper a question to post", async () => {
  const page = await open();
  await button(page, "Copy a question for the log").click();
  assert.match(await clipboard(page), /Tools, Event Log/);
  await button(page, "Paste my event log").click();
  await page.waitForFunction(() => document.activeElement?.id === "host");
  await page.keyboard.insertText(data("pastes/german-driver-too-old.txt"));
  await says(page, "Your steps");
  assert.match(await page.locator("#reply blockquote").innerText(), /Update the GPU driver/);
});

test("a helper's reply is in their voice, and a paste that was joined can be parted", async () => {
  const page = await open();
  await button(page, "Paste their text").click();
  await paste(page, "#host", data("pastes/german-driver-too-old.txt"));
  await button(page, "Copy reply").click();
  assert.doesNotMatch(await clipboard(page), /Our project/);
  await paste(page, "#host", "<cc_config><options><no_gpus>1</no_gpus></options></cc_config>");
  await button(page, "It is another computer").click();
  await page.waitForFunction(() => document.querySelectorAll(".chips .chip").length === 1);
  assert.match(await page.inputValue("#host"), /no_gpus/);
});

test("a mark of the timeline leads to its line, by keyboard too", async () => {
  const page = await open();
  await page.fill("#host", data("lifelike/l03/data/stdoutdae.txt"));
  const lane = page.locator(".lane", { hasText: "No answer" });
  await lane.locator("button").first().focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  assert.match(await page.locator(".told").innerText(), /No answer\. 2026-11-07 09:58: last seen/);
  assert.match(await page.locator(".pane.host .marked").first().innerText(), /09:58.*Scheduler request to .* failed/);
  await page.keyboard.press("ArrowUp");
  assert.match(await focused(page), /^mark-/);
});

test("green is for what was seen or checked, and a plain log shows no built-in class", async () => {
  const page = await open();
  const tone = () => page.locator("#verdict").getAttribute("data-tone");
  await page.fill("#host", data("pastes/apple-m4-8211-healthy.txt").split("Sending scheduler")[0]);
  await verdictSays(page, "Nothing seen in the way");
  assert.equal(await tone(), "note");
  await page.fill("#host", data("pastes/apple-m2-7x-no-work.txt"));
  await page.locator(".verdict-card").locator(finding(page, "apple-model-type")).waitFor();
  await page.locator(".grouping").waitFor();
  assert.equal(await page.locator(".matrix").isVisible(), false);
  await page.getByLabel("Also show what does not bear").check();
  await settled(page);
  assert.doesNotMatch(await page.locator(".matrix").innerText(), /simulated/);
  await button(page, "Clear").click();
  await drop(page, "header", { "host.txt": data("site/hosts/1.6-09-de.txt"), "apps.txt": data("site/1.6/apps.txt") });
  await verdictSays(page, "The project has an app for it");
  assert.doesNotMatch(await page.locator(".output").innerText(), /version \d{3}|Debian Debian/);
});

test("a new verdict, a trace and a confirmation come into view", async () => {
  const page = await open();
  await page.fill("#spec", data("plan-classes/specs/gpu.xml"));
  await page.locator("#matrix-0-0").click();
  await isInView(page, "#matrix-trace h3");
  await button(page, "Clear").click();
  await page.fill("#host", mac);
  await isInView(page, "#verdict h2");

  const phone = await open(PHONE);
  await phone.fill("#host", mac);
  await button(phone, "Share").tap();
  await button(phone, "Copy as Markdown").tap();
  await isInView(phone, "dialog .notice");
});

test("on a phone no table is cut off", async () => {
  const page = await open(PHONE);
  const cutOff = () => page.$$eval(".output .rows", (all) => all.filter((own) => own.scrollWidth > own.clientWidth + 1).length);
  await page.fill("#host", data("planted/s78/event_log.txt"));
  await page.fill("#spec", data("planted/s78/driver-genes/plan_class_spec.xml"));
  await button(page, "Show the result").tap();
  await page.locator("#matrix-trace .rows").scrollIntoViewIfNeeded();
  assert.equal(await cutOff(), 0);
  await dropPaths(page, "header", [dataPath("site/host-table-1.6.tsv")]);
  await page.getByLabel("Compare with server").selectOption("1.4");
  await says(page, "What else changes");
  assert.equal(await cutOff(), 0);
});

test("what the page gives out is fit for it, and opens again", async () => {
  const page = await open();
  await page.fill("#host", data("pastes/apple-m2-7x-no-work.txt"));
  await button(page, "Share").click();
  await button(page, "Copy as Markdown").click();
  assert.doesNotMatch(await clipboard(page), /-all/);
  const report = await download(page, "Save the report");
  await button(page, "Close").click();
  await button(page, "Fleet").click();
  const fleet = await download(page, "Download JSON");
  await button(page, "Clear").click();
  await drop(page, "header", { "fleet.json": fleet });
  await verdictSays(page, "the JSON of a fleet");
  await drop(page, "header", { "report.json": report });
  await says(page, "A saved report");
});
