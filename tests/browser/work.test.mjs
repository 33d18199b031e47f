// The page loses no work and hides no state.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { button, chips, clipboard, download, drop, dropPaths, finding, focused, folder, isAllWell, mac, open, paste, says, settled, site, verdictSays } from "./actions.mjs";
import { command, data, dataPath, root } from "./harness.mjs";

/** @typedef {import("./actions.mjs").Page} Page */

const oldMacLog = data("pastes/apple-m2-7x-no-work.txt");
const faultySpec = data("dispatch/specs/type-apple.xml");
const largeLog = "07-Dec-2022 09:20:00 [Example@Home] Computation for task a_1 finished\n".repeat(4000) + oldMacLog;

/** @param {Page} page */
async function applyFirstFix(page) {
  await page.getByText("Preview fix").first().click();
  await button(page, "Apply").click();
}

test("documents add up, and each can be removed", async () => {
  const page = await open();
  await drop(page, "#host", { "request.xml": mac });
  await verdictSays(page, "is eligible");
  await drop(page, "#host", { "log.txt": oldMacLog });
  await button(page, "It is the same computer").click();
  await finding(page, "documents-disagree").waitFor();
  assert.deepEqual(await chips(page), ["request.xml", "log.txt"]);
  await button(page, "Remove request.xml").click();
  await finding(page, "apple-model-type").waitFor();
});

test("Undo goes one step back, and Redo forward", async () => {
  const page = await open();
  await page.fill("#spec", faultySpec);
  await applyFirstFix(page);
  const fixed = await page.inputValue("#spec");
  await paste(page, "#host", mac);
  await page.keyboard.type("abc");
  await button(page, "Undo").click();
  assert.deepEqual([await page.inputValue("#host"), await page.inputValue("#spec")], [mac, fixed]);
  await button(page, "Undo").click();
  assert.deepEqual([await page.inputValue("#host"), await page.inputValue("#spec")], ["", fixed]);
  await button(page, "Redo").click();
  await page.keyboard.press("ControlOrMeta+Shift+z");
  assert.equal(await page.inputValue("#host"), `${mac}abc`);
});

test("neither a large paste nor a key behind it wipes anything", async () => {
  const page = await open();
  await page.fill("#host", mac);
  await paste(page, "#host", largeLog);
  await finding(page, "documents-disagree").waitFor();
  await page.keyboard.type("x");
  assert.deepEqual(await chips(page), ["paste", "paste (2)", "paste (3)"]);
  await page.keyboard.press("Backspace");
  await finding(page, "documents-disagree").waitFor();
});

test("one key in a Latin-1 spec with CRLF changes one byte", async () => {
  const page = await open();
  const file = Buffer.from(faultySpec.replace("<plan_classes>", "<plan_classes>\n<!-- M\xfcller -->").replaceAll("\n", "\r\n"), "latin1");
  await drop(page, "#spec", { "spec.xml": file });
  await finding(page, "booked-as-cpu").waitFor();
  await page.locator("#spec").press("ControlOrMeta+End");
  await page.keyboard.type(" ");
  assert.deepEqual(await download(page, "Download"), Buffer.concat([file, Buffer.from(" ")]));
});

test("the builder adds its classes to the spec, and says where to publish", async () => {
  const page = await open();
  const spec = data("dispatch/specs/recipe.xml");
  await page.fill("#spec", spec);
  await button(page, "Build a class").click();
  await says(page, "<name>opencl_apple_gpu_v2<");
  await page.getByLabel("Interface").selectOption("Metal, and else OpenCL");
  await page.getByLabel("Class's own name").fill("v2");
  await page.getByLabel("App's name").fill("sieve");
  await page.getByLabel("cpu_frac").fill("0.01");
  for (const words of ["apps/sieve/1.00/arm64-apple-darwin__metal_apple_gpu_v2/", "So the other class has projected_flops_scale"]) await says(page, words);
  await button(page, "Add to the spec").click();
  await isAllWell(page);
  const added = await page.inputValue("#spec");
  assert.ok(added.startsWith(spec.split("</plan_classes>")[0]));
  assert.match(added, /metal_apple_gpu_v2[^]*<cpu_frac>0.01[^]*opencl_apple_gpu_v2/);
});

test("a rename does what its preview showed", async () => {
  const page = await open();
  await button(page, "Chosen, and never sent").click();
  await page.getByText("Preview fix").click();
  const promised = (await page.getByText("Afterwards:").innerText()).replace("Afterwards: ", "");
  await button(page, "Apply").click();
  await isAllWell(page);
  assert.equal(await page.locator("#verdict .sentence").innerText(), promised);
});

test("a what-if is named beside the verdict and kept out of the reply, and another host is free of it", async () => {
  const page = await open();
  await button(page, "A Mac on client 7.x").click();
  await page.getByLabel("Client", { exact: true }).selectOption("8.2.15");
  await verdictSays(page, "is eligible");
  assert.match(await page.locator(".assumes").locator("visible=true").innerText(), /Example[^]*client = 8.2.15/);
  await button(page, "Copy reply").click();
  assert.match(await clipboard(page), /7\.24\.1/);
  await page.fill("#host", data("plan-classes/hosts/win_rtx3080.xml"));
  await verdictSays(page, "RTX 3080");
  assert.deepEqual([await chips(page), await page.locator(".assumes .chip").count()], [["paste"], 0]);
});

test("each evidence link shows its own place, under its file's name and line", async () => {
  const page = await open();
  await drop(page, "header", { "request.xml": mac, "log.txt": oldMacLog });
  const links = finding(page, "documents-disagree").locator(".link");
  await links.nth(1).waitFor();
  for (const link of await links.all()) {
    const [name, line] = (await link.innerText()).split(", line ");
    await link.click();
    const text = name === "log.txt" ? oldMacLog : mac;
    assert.equal(await page.inputValue("#host"), text);
    const marked = await page.locator(".pane.host mark").first().innerText();
    assert.ok(marked && text.split("\n")[Number(line) - 1].includes(marked));
  }
});

test("a saved report has no live controls, and a facts file shows its spec and what-ifs", async () => {
  const page = await open();
  await button(page, "A Mac on client 7.x").click();
  await page.getByLabel("Client", { exact: true }).selectOption("8.2.15");
  await settled(page);
  await button(page, "Share").click();
  await button(page, "Copy as JSON").click();
  const [report, facts] = [await clipboard(page), await download(page, "Save the facts")];

  const other = await open();
  await drop(other, "header", { "report.json": report });
  await says(other, "A saved report, shown as it was made");
  assert.equal(await other.getByLabel("Server").locator("visible=true").count(), 0);
  await drop(other, "header", { "facts.json": facts });
  await button(other, "shared facts").waitFor();
  await says(other, "client = 8.2.15");
  assert.match(await other.inputValue("#spec"), /opencl_apple_gpu/);
});

test("a folder of 140 files is read whole, and one that the browser hides gets a message", async () => {
  const request = (/** @type {number} */ id) => mac.replace(/<hostid>\d+/, `<hostid>${id}`);
  const requests = folder("all", Object.fromEntries(Array.from({ length: 140 }, (_, index) => [`${index}_1_sched_request.xml`, request(index + 1)])));
  const page = await open();
  await dropPaths(page, ".welcome", [requests]);
  await says(page, "140 hosts from 140 requests");
  const fromDisk = await open({ url: pathToFileURL(join(root, "dist/schedlens.html")).href });
  await dropPaths(fromDisk, ".welcome", [requests]);
  await fromDisk.getByText(/140 hosts from 140 requests|Use Open folder/).waitFor();
});

test("on a phone the verdict and the evidence come into view, and Back changes the tab", async () => {
  const page = await open({ viewport: { width: 360, height: 640 }, hasTouch: true });
  const isInView = (/** @type {string} */ selector) =>
    page.waitForFunction((selector) => {
      const box = document.querySelector(selector)?.getBoundingClientRect();
      return box && box.height > 0 && box.top >= 0 && box.bottom <= innerHeight;
    }, selector);
  await page.fill("#host", mac);
  await page.fill("#spec", faultySpec);
  await button(page, "Show the result").tap();
  await isInView("#verdict h2");
  await finding(page, "booked-as-cpu").getByText("plan_class_spec.xml, line").first().tap();
  await isInView(".pane.project mark");
  await page.goBack();
  await page.locator("#verdict").waitFor();
  await page.goBack();
  assert.equal(await page.locator("#host").locator("visible=true").inputValue(), mac);
});

test("neither Share nor a reload gives the previous host", async () => {
  const page = await open({ url: site.address + data("../formats/link-1.txt").trim() });
  await verdictSays(page, "preferences are set not to use");
  const couldShare = await page.evaluate(async (log) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", log);
    document.getElementById("host")?.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    await new Promise(requestAnimationFrame);
    return [...document.querySelectorAll("button")].some((own) => own.textContent === "Share" && !own.disabled);
  }, largeLog);
  assert.equal(couldShare, false);
  await page.reload();
  await says(page, "Try an example");
});

test("the focus stays when a box is emptied, a chip removed or a fact supplied", async () => {
  const page = await open();
  await button(page, "A healthy Mac").click();
  await button(page, "app versions").click();
  await page.fill("#spec", "");
  assert.deepEqual([await focused(page), await page.inputValue("#spec")], ["spec", ""]);
  await button(page, "Remove plan_class_spec.xml").click();
  assert.equal(await focused(page), "spec");
  await page.fill("#host", data("pastes/apple-m4-8211-healthy.txt").split("Sending scheduler")[0]);
  await page.fill("#spec", data("dispatch/specs/type-apple_gpu-fp64.xml"));
  await page.locator(".trace input").fill("0");
  await button(page, "Supply it").click();
  await verdictSays(page, "No GPU work");
  assert.equal(await focused(page), "matrix-trace");
  await button(page, "Remove gpu_double_precision").click();
  assert.equal(await focused(page), "verdict");
});

test("a wrong number, a cut matrix and unsaved fixes are each said", async () => {
  const page = await open();
  await button(page, "Build a class").click();
  for (const typed of ["1536.5", "-5"]) {
    await page.getByLabel("GPU memory").fill(typed);
    await says(page, "whole number of MB");
    await page.getByLabel("GPU memory").fill("2048");
    await says(page, "<min_gpu_ram_mb>2048");
  }
  await button(page, "Result").click();
  const many = Array.from({ length: 205 }, (_, index) => `<plan_class><name>mt_${index}</name></plan_class>\n`).join("");
  await page.fill("#spec", faultySpec.replace("</plan_classes>", `${many}</plan_classes>`));
  await says(page, "These are the first 200 classes");
  await applyFirstFix(page);
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).dismiss();
});

test("Share shows what the link holds, with and without the project's files", async () => {
  const page = await open();
  await button(page, "A healthy Mac").click();
  await settled(page);
  await button(page, "Share").click();
  assert.match(await page.locator(".preview").innerText(), /min_gpu_ram_mb/);
  assert.doesNotMatch(await page.locator("dialog").innerText(), /facts only/);
  await page.getByLabel("Include the project's files").uncheck();
  await says(page, "The link lacks");
  assert.doesNotMatch(await page.locator(".preview").innerText(), /min_gpu_ram_mb/);
});

test("a browser that cannot post a compiled module still reads a large log", async () => {
  const page = await open();
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (/** @type {object} */ message) {
      if (Object.values(message).some((part) => part instanceof WebAssembly.Module)) throw new DOMException("", "DataCloneError");
      post.call(this, message);
    };
  });
  await drop(page, "#host", { "log.txt": largeLog });
  await finding(page, "apple-model-type").waitFor();
});

test("every link of the first release opens", async () => {
  const page = await open();
  for (const line of data("../formats/released/links.jsonl").trim().split("\n")) {
    const { fragment } = JSON.parse(line);
    await button(page, "Clear").click();
    await says(page, "Try an example");
    await page.evaluate((fragment) => (location.hash = fragment), fragment);
    await page.locator("#verdict .sentence:not(.cause)").waitFor();
  }
});

test("a file's name stays on the screen, and out of every copy", async () => {
  const page = await open();
  await drop(page, "header", { "Jane Doe DESKTOP-AB12CD.txt": data("pastes/german-driver-too-old.txt") });
  await verdictSays(page, "too old");
  assert.deepEqual(await chips(page), ["Jane Doe DESKTOP-AB12CD.txt"]);
  await button(page, "Share").click();
  for (const format of ["Markdown", "BBCode", "JSON"]) {
    await button(page, `Copy as ${format}`).click();
    const copied = await clipboard(page);
    assert.ok(copied.includes("event log") && !copied.includes("Jane"), copied);
  }
});

test("a link from disk holds no path, and opens when it is pasted", async () => {
  const home = folder("jane", { "schedlens.html": readFileSync(join(root, "dist/schedlens.html")) });
  const sender = await open({ url: pathToFileURL(join(home, "schedlens.html")).href });
  await sender.fill("#host", data("pastes/german-driver-too-old.txt"));
  await button(sender, "Share").click();
  await button(sender, "Copy link").click();
  const link = await clipboard(sender);
  assert.match(link, /^#v1\.[\w-]+$/);

  const reader = await open();
  await reader.fill("#host", link);
  await verdictSays(reader, "too old");
});

test("a data directory gives the command's problems, and its link keeps their times", async () => {
  const page = await open();
  await dropPaths(page, "#host", [dataPath("lifelike/l03/data")]);
  await verdictSays(page, "There is more to mend");
  await page.getByText("Problems and their times").click();
  await page.getByRole("row", { name: /FoldGrid no answer 6 times, 2026-11-07 09:19/ }).waitFor();
  await button(page, "account.xml").click();
  assert.match(await page.inputValue("#host"), /<authenticator>\*+</);
  await button(page, "Share").click();
  await page.locator(".preview").getByText("2026-11-07T09:19").waitFor();
  await button(page, "Copy as JSON").click();
  const printed = JSON.parse(command(["analyze", dataPath("lifelike/l03/data")], {}));
  assert.deepEqual(JSON.parse(await clipboard(page)).projects, printed.projects);
});

test("a data directory's configuration is mended, and a wish is granted, as files to download", async () => {
  const page = await open();
  await dropPaths(page, "#host", [dataPath("lifelike/l38/data")]);
  await button(page, "Mend the files").click();
  await says(page, "Keep a copy of the old file");
  const old = data("lifelike/l38/data/projects/pulsar.example.org/app_config.xml");
  const mended = (await download(page, "Download app_config.xml")).toString();
  assert.equal(mended, old.replace("<gpu_usage>2<", "<gpu_usage>0.5<"));
  await page.getByText("Change what runs").click();
  await page.getByLabel("Tasks on each card").selectOption({ label: "3" });
  await page.locator("#configuration").getByLabel("Project").selectOption({ label: "Pulsar Survey" });
  await button(page, "Run that many").click();
  await says(page, "BOINC will then run 3 tasks on NVIDIA GPU 0");
});

test("a post in prose gets a reply that asks for the log", async () => {
  const page = await open();
  await paste(page, "#host", "My new card gets no work since Tuesday. Any ideas?");
  await verdictSays(page, "Nothing in the input was recognised");
  await button(page, "Copy reply").click();
  assert.match(await clipboard(page), /3\. Choose Tools, Event Log/);
});
