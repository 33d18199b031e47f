import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync, gzipSync, inflateSync } from "node:zlib";
import axe from "axe-core";
import { data, dataPath, root, start } from "./harness.mjs";

/** @typedef {import("playwright-core").Page} Page */

const site = await start();
/** @type {Awaited<ReturnType<typeof site.open>>[]} */
const opened = [];
after(() => site.stop());
afterEach(async () => {
  for (const { page, errors, requests } of opened.splice(0)) {
    await page.context().close();
    assert.deepEqual(errors, []);
    assert.equal(requests.length, 1, "the page itself is the only request");
  }
});

/** @param {Parameters<typeof site.open>[0]} [options] */
async function open(options) {
  const one = await site.open(options);
  opened.push(one);
  return one.page;
}

const button = (/** @type {Page} */ page, /** @type {string} */ name) => page.getByRole("button", { name }).locator("visible=true").first();
const finding = (/** @type {Page} */ page, /** @type {string} */ code) => page.locator(`[data-code="${code}"]`).first();
const verdictSays = (/** @type {Page} */ page, /** @type {string} */ words) => page.locator("#verdict", { hasText: words }).waitFor();
const isAllWell = (/** @type {Page} */ page) => page.locator('#verdict[data-tone="good"]').waitFor();
const clipboard = (/** @type {Page} */ page) => page.evaluate(() => navigator.clipboard.readText());
const settled = (/** @type {Page} */ page) => page.locator("#matrix-0-0").waitFor();

/** @param {Page} page @param {string} selector @param {Record<string, Buffer>} files */
async function drop(page, selector, files) {
  const listed = Object.entries(files).map(([name, bytes]) => ({ name, bytes: [...bytes] }));
  const dataTransfer = await page.evaluateHandle((listed) => {
    const transfer = new DataTransfer();
    for (const { name, bytes } of listed) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, listed);
  await page.dispatchEvent(selector, "drop", { dataTransfer });
}

const mac = data("dispatch/requests/m2-8.0-both.xml");

test("a bare coproc shows apple-model-type, and gpu_type apple shows booked-as-cpu", async () => {
  const page = await open();
  await page.locator("textarea").first().fill(data("pastes/xml-bare-coproc-m1max.txt"));
  await finding(page, "apple-model-type").waitFor();
  await page.locator("textarea").first().fill(mac);
  await page.locator("textarea").nth(1).fill(data("dispatch/specs/type-apple.xml"));
  await finding(page, "booked-as-cpu").waitFor();
  assert.equal(await finding(page, "apple-model-type").count(), 0);
});

test("each example shows its fault and the stage where work stops", async () => {
  const page = await open();
  for (const [title, code, stage] of [
    ["The class reserves no GPU", "booked-as-cpu", "Plan class"],
    ["A Mac on client 7.x", "apple-model-type", "Grouped"],
    ["Chosen, and never sent", "name-implies-other-resource", "Sent"],
    ["A memory limit", "ram-needs-opencl", "Plan class"],
  ]) {
    await button(page, title).click();
    await finding(page, code).waitFor();
    assert.equal(await page.locator('[data-status="stopped"] strong').textContent(), stage);
    await button(page, "Clear").click();
  }
  await button(page, "A healthy Mac").click();
  await isAllWell(page);
  assert.equal(await page.locator('.finding:not([data-tone="note"])').count(), 0);
});

test("a log of three projects has a row for each, and a row chooses the verdict and the reply", async () => {
  const page = await open();
  await page.fill("#host", data("planted/s78/event_log.txt"));
  await verdictSays(page, "ClimateGrid sent no GPU tasks");
  assert.deepEqual(await page.locator("#projects .outcome").allTextContents(), ["no tasks available", "no new tasks", "GPU tasks"]);
  await page.getByText("Reply to the volunteer").click();
  assert.equal(await page.locator("#reply blockquote p").count(), 3);
  await button(page, "driver genes").click();
  await verdictSays(page, "Allow new tasks");
  await page.locator("#reply", { hasText: "does not ask our project" }).waitFor();
  await page.getByLabel("Written by").selectOption("helper");
  await button(page, "Copy reply as BBCode").click();
  assert.match(await clipboard(page), /^BOINC does not ask driver genes for GPU tasks/);
  await page.fill("#host", data("planted/s28/event_log.txt"));
  await verdictSays(page, "tasks is suspended");
});

test("the page and the command give the same report", async () => {
  const page = await open();
  const [spec, versions] = ["dispatch/specs/type-apple.xml", "dispatch/app-versions/gpu-and-cpu.tsv"];
  await page.fill("#host", mac);
  await page.fill("#spec", data(spec));
  await page.getByText("App versions and preferences").click();
  await page.fill("#versions", data(versions));
  await page.getByText("sieve version 100 (opencl_apple_gpu)").first().waitFor();
  await page.locator(".fix").first().waitFor();
  await button(page, "Share").click();
  await button(page, "Copy as JSON").click();
  const words = ["run", "-q", "--features", "opencl", "--", "analyze", "--format", "json", "--spec", dataPath(spec), "--app-versions", dataPath(versions)];
  const printed = spawnSync("cargo", words, { cwd: root, input: mac, encoding: "utf8" }).stdout;
  assert.deepEqual(JSON.parse(await clipboard(page)), JSON.parse(printed.replaceAll('"source": "input"', '"source": "paste"')));
});

test("a dropped spec keeps its byte order mark, and a dropped UTF-16 log is read", async () => {
  const page = await open();
  await drop(page, "#host", { "log.txt": Buffer.from(`\ufeff${data("pastes/apple-m4-8211-healthy.txt")}`, "utf16le") });
  await verdictSays(page, "Apple M4 is eligible");
  await drop(page, "#spec", { "spec.xml": readFileSync(dataPath("plan-classes/specs/edit_bom.xml")) });
  await verdictSays(page, "byte order mark");
});

test("a fix is previewed, applied, downloaded and undone", async () => {
  const page = await open();
  await button(page, "The class reserves no GPU").click();
  const before = await page.inputValue("#spec");
  await page.getByText("Preview fix").click();
  assert.match(await finding(page, "booked-as-cpu").innerText(), /\+.*apple_gpu[^]*This host, M1 on 8\.x.*would run opencl_apple_gpu on apple_gpu, not cpu/);
  await button(page, "Apply").click();
  await isAllWell(page);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  assert.equal(readFileSync(await download.path(), "utf8"), before.replace(">apple<", ">apple_gpu<"));
  await button(page, "Undo").click();
  await finding(page, "booked-as-cpu").waitFor();
  assert.equal(await page.inputValue("#spec"), before);
});

test("evidence is underlined in both texts", async () => {
  const page = await open();
  await button(page, "The class reserves no GPU").click();
  await finding(page, "booked-as-cpu").locator(".link").first().click();
  assert.deepEqual(await page.locator(".underlay mark").allTextContents(), ["<coproc_apple_gpu>", "<gpu_type>apple</gpu_type>"]);
});

test("what-ifs change the verdict and leave the paste alone", async () => {
  const page = await open();
  await button(page, "A Mac on client 7.x").click();
  const pasted = await page.inputValue("#host");
  await page.getByLabel("Client", { exact: true }).selectOption("8.2.15");
  await verdictSays(page, "is eligible for GPU tasks");
  await page.getByLabel("Server", { exact: true }).first().selectOption("1.4");
  await verdictSays(page, "1.4, does not know Apple GPUs");
  await button(page, "client = 8.2.15").click();
  await verdictSays(page, "servers only know the type apple_gpu");
  assert.equal(await page.inputValue("#host"), pasted);
});

test("an unknown fact can be supplied in the trace", async () => {
  const page = await open();
  await page.fill("#host", data("pastes/apple-m4-8211-healthy.txt").split("Sending scheduler")[0]);
  await page.fill("#spec", data("dispatch/specs/type-apple_gpu-fp64.xml"));
  await verdictSays(page, "does not show whether");
  await page.locator(".trace input").fill("0");
  await button(page, "Supply it").click();
  await verdictSays(page, "No GPU work");
});

test("a document in the wrong box is offered a move", async () => {
  const page = await open();
  await page.fill("#spec", mac);
  await button(page, "Move it").click();
  await verdictSays(page, "is eligible");
  await page.fill("#host", data("dispatch/specs/recipe.xml"));
  await button(page, "Move it").click();
  assert.deepEqual([await page.inputValue("#host"), await page.inputValue("#spec")], ["", data("dispatch/specs/recipe.xml")]);
});

test("a link holds no secret, and gives the same verdict in a fresh profile", async () => {
  for (const name of ["plan-classes/hosts/win_three_vendors_wsl_gpu.xml", "client/captures/7.20.5/apple-m2--reply-apple_gpu/event_log.txt", "h200/clinfo.txt"]) {
    const page = await open();
    await page.fill("#spec", data("dispatch/specs/amd.xml"));
    await page.locator(".box input[type=file]").first().setInputFiles(dataPath(name));
    await page.locator("#matrix-0-13").waitFor();
    await button(page, "Share").click();
    const link = await page.inputValue("#link");
    const inside = inflateSync(Buffer.from(link.split("#v1.")[1], "base64url")).toString();
    assert.equal(inside, await page.locator(".preview").textContent());
    const personal = [...data(name).matchAll(/<(?:authenticator|hostid|domain_name|ip_addr|host_cpid|cross_project_id)>([^<]+)/g)].map((match) => match[1]);
    for (const value of [...personal, "example-host", "job_1"]) assert.ok(!inside.includes(value), value);
    const other = await open({ url: link });
    await other.locator("#matrix-0-13").waitFor();
    for (const part of ["#verdict", ".matrix > .scroller"]) assert.equal(await other.locator(part).textContent(), await page.locator(part).textContent());
    assert.equal(await page.evaluate(() => localStorage.length + sessionStorage.length), 0);
  }
});

test("a stored link opens, and a bad one says what is wrong", async () => {
  const stored = data("../formats/link-1.txt").trim();
  const bomb = `#v1.${deflateSync(Buffer.alloc(5 << 20, " ")).toString("base64url")}`;
  for (const [fragment, words] of [[stored, "preferences are set not to use"], [stored.slice(0, -9), "damaged or cut short"], [stored.slice(0, -2), "damaged"], ["#v9.abc", "newer schedlens"], [bomb, "4 MiB"]]) {
    await verdictSays(await open({ url: site.address + fragment }), words);
  }
});

test("the single file is small, and works from disk", async () => {
  const file = join(root, "dist/schedlens.html");
  assert.ok(gzipSync(readFileSync(file)).length <= 1_000_000);
  const page = await open({ url: pathToFileURL(file).href, offline: true });
  await button(page, "A healthy Mac").click();
  await verdictSays(page, "is eligible");
  await page.locator(".box input[type=file]").first().setInputFiles({ name: "log", mimeType: "text/plain", buffer: Buffer.from(data("pastes/apple-m2-7x-no-work.txt").repeat(400)) });
  await finding(page, "apple-model-type").waitFor();
});

test("the policy allows no connection, and the page can be downloaded", async () => {
  const { page } = await site.open();
  assert.equal(await page.evaluate(() => fetch(location.href).then(() => "connected", () => "refused")), "refused");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download this page").click()]);
  assert.ok(readFileSync(await download.path()).equals(readFileSync(join(root, "dist/schedlens.html"))));
  await page.context().close();
});

test("markup in a GPU's name stays text", async () => {
  const page = await open();
  await page.fill("#host", data("pastes/xml-quoted-mali.txt").replaceAll("Mali-T860", "&lt;img src=x onerror=alert(1)&gt;"));
  await verdictSays(page, "<img src=x onerror=alert(1)>");
  assert.equal(await page.locator("img").count(), 0);
});

test("a failure shows a message and keeps the paste", async () => {
  const page = await open();
  await page.fill("#host", "my GPU is idle");
  await verdictSays(page, "sched_request_*.xml");
  assert.equal(await page.inputValue("#host"), "my GPU is idle");
});

test("a 10 MB log is read in a worker, with progress, and folds to its lines that matter", async () => {
  const page = await open();
  const filler = "07-Dec-2022 09:20:00 [Example@Home] Computation for task a_1 finished\n";
  const worker = page.waitForEvent("worker");
  const showedProgress = await page.evaluate(async ([log, filler]) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", filler.repeat(150_000) + log);
    document.getElementById("host")?.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    await new Promise(requestAnimationFrame);
    return document.querySelector("progress") !== null;
  }, [data("pastes/apple-m2-7x-no-work.txt"), filler]);
  assert.ok(showedProgress && (await worker));
  await finding(page, "apple-model-type").locator(".link").click();
  assert.match(await page.locator(".folded .is-chosen").innerText(), /^150004.*OpenCL: Apple M2 0/s);
});

test("the keyboard alone reaches a verdict, a trace and a fix", async () => {
  const page = await open();
  const focused = () => page.evaluate(() => document.activeElement?.id || document.activeElement?.textContent || "");
  const tabTo = async (/** @type {string} */ words, key = "Tab") => {
    for (let presses = 0; !(await focused()).startsWith(words); presses++) {
      assert.ok(presses < 60, `no way to ${words}`);
      await page.keyboard.press(key);
    }
  };
  await tabTo("The class reserves no GPU");
  await page.keyboard.press("Enter");
  await settled(page);
  await page.locator("[aria-live]", { hasText: "as CPU tasks" }).waitFor({ state: "attached" });
  await tabTo("matrix-0-0");
  for (let column = 0; column < 5; column++) await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  assert.equal(await focused(), "matrix-trace");
  assert.match(await page.locator("#matrix-trace").innerText(), /M1 on 7\.x and opencl_apple_gpu: rejected/);
  await page.keyboard.press("Escape");
  assert.equal(await focused(), "matrix-0-5");
  await tabTo("Preview fix", "Shift+Tab");
  await page.keyboard.press("Enter");
  await tabTo("Apply");
  await page.keyboard.press("Enter");
  await isAllWell(page);
});

test("a built spec lints clean and serves the host", async () => {
  const page = await open();
  await page.fill("#host", mac);
  await button(page, "Build a class").click();
  await page.getByLabel("NVIDIA", { exact: true }).check();
  await page.locator("#built-0-9", { hasText: "on GPU" }).waitFor();
  await button(page, "Put it in the spec box").click();
  await verdictSays(page, "Plan class opencl_apple_gpu accepts it");
  await isAllWell(page);
});

test("a fleet's summary and comparison are the command's", async () => {
  const page = await open();
  const [now, old] = ["plan-classes/specs/apple_working.xml", "dispatch/specs/type-apple.xml"];
  await page.fill("#spec", data(now));
  await button(page, "Fleet").click();
  await page.getByLabel("Compare with an old spec").setInputFiles(dataPath(old));
  await page.getByLabel("Choose a folder").setInputFiles(dataPath("plan-classes/hosts"));
  await page.getByText("Hosts with a change").waitFor();
  assert.ok((await page.locator("meter").count()) > 10);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download JSON").click()]);
  const words = ["run", "-q", "--features", "opencl", "--", "fleet", ".", "--format", "json", "--spec", dataPath(now), "--against", dataPath(old)];
  const printed = spawnSync("cargo", words, { cwd: dataPath("plan-classes/hosts"), encoding: "utf8" }).stdout;
  assert.deepEqual(JSON.parse(readFileSync(await download.path(), "utf8")), JSON.parse(printed.replaceAll('"./', '"')));
  await drop(page, ".drop", { "1_1_sched_request.xml.gz": gzipSync(mac), "2_1_sched_request.xml": Buffer.from("x") });
  await page.getByText("1 host from 1 request, on server 1.6; 1 unreadable file").waitFor();
});

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  for (const width of [1360, 320]) {
    test(`${colorScheme} at ${width} px: no serious axe violation and no sideways scroll`, async () => {
      const page = await open({ colorScheme, viewport: { width, height: 900 } });
      await page.evaluate(axe.source);
      const check = async () => {
        const { violations, overflow } = await page.evaluate(async () => {
          document.querySelectorAll("details").forEach((details) => (details.open = true));
          const { violations } = await /** @type {{axe: typeof axe}} */ (/** @type {unknown} */ (window)).axe.run();
          return { violations, overflow: document.documentElement.scrollWidth - innerWidth };
        });
        const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
        assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
        assert.ok(overflow <= 0, `${overflow} px too wide`);
      };
      await check();
      await button(page, "Chosen, and never sent").click();
      await settled(page);
      await check();
      if (width < 800) await button(page, "Input").click();
      await page.fill("#host", data("planted/s78/event_log.txt"));
      await button(page, "Result").click();
      await page.locator("#projects").waitFor();
      await check();
      for (const name of ["Build a class", "Fleet", "Reference", "Share"]) {
        await button(page, name).click();
        await check();
      }
    });
  }
}
