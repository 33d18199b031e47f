// The main job in Firefox, from a file on disk. Playwright drives only its own build of Firefox.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { data, findFirefox, root } from "./harness.mjs";

test("Firefox: paste, drop, fix, download, link and a large log, from file://", { timeout: 180_000 }, async (context) => {
  const downloads = mkdtempSync(join(tmpdir(), "schedlens-"));
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findFirefox(),
    defaultViewport: { width: 1360, height: 900 },
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloads, "browser.download.alwaysOpenPanel": false },
  });
  context.after(async () => {
    await browser.close();
    rmSync(downloads, { recursive: true });
  });
  let page = await browser.newPage();
  const click = (/** @type {string} */ selector) => page.locator(selector).click();
  const drop = (/** @type {string} */ name, /** @type {string} */ text) =>
    page.evaluate((name, text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.querySelector("header")?.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, name, text);

  await page.goto(pathToFileURL(join(root, "dist/schedlens.html")).href);
  await click("#host");
  await page.evaluate((text) => document.execCommand("insertText", false, text), data("dispatch/requests/m2-8.0-both.xml"));
  const spec = data("dispatch/specs/type-apple.xml");
  await drop("plan_class_spec.xml", spec);
  await click('[data-code="booked-as-cpu"] .fix summary');
  await click(".fix .primary");
  await page.waitForSelector(".chips small::-p-text(changed)");
  await click(".pane.project .pane-head button");
  const saved = join(downloads, "plan_class_spec.xml");
  while (!existsSync(saved) || readFileSync(saved).length === 0) await setTimeout(100, null, { signal: context.signal });
  assert.equal(readFileSync(saved, "utf8"), spec.replace(">apple<", ">apple_gpu<"));

  await click(".tools > button::-p-text(Share)");
  await page.waitForSelector("#link");
  const link = await page.$eval("input#link", (field) => field.value);
  const verdict = () => page.$eval("#verdict", (own) => own.textContent);
  const sent = await verdict();
  page = await browser.newPage();
  await page.goto(pathToFileURL(join(root, "dist/schedlens.html")).href + link);
  await page.waitForSelector("#matrix-0-0");
  assert.equal(await verdict(), sent);

  await drop("log.txt", data("pastes/apple-m2-7x-no-work.txt").repeat(400));
  await page.waitForSelector(".folded > div");
});
