import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync, gzipSync, inflateSync } from "node:zlib";
import axe from "axe-core";
import { button, chips, clipboard, download, drop, finding, focused, isAllWell, layOutAll, mac, open, says, settled, site, verdictSays } from "./actions.mjs";
import { command, data, dataPath, root } from "./harness.mjs";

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
    ["An NVIDIA card below a limit", "class-rejected", "Plan class"],
    ["A log with three projects", "no-work-sent", "Sent"],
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
  await button(page, "Read it first").click();
  assert.equal(await page.locator("#reply blockquote p").count(), 4);
  assert.match(await page.locator("#reply blockquote p").last().innerText(), /^It has worked when/);
  await button(page, "driver genes").click();
  await verdictSays(page, "Allow new tasks");
  await page.locator("#reply", { hasText: "does not ask our project" }).waitFor();
  await page.getByLabel("Written by").selectOption("helper");
  await button(page, "Copy reply").click();
  assert.match(await clipboard(page), /^BOINC does not ask driver genes for GPU tasks/);
  await page.fill("#host", data("planted/s28/event_log.txt"));
  await verdictSays(page, "tasks is suspended");
});

test("the page and the command give the same report", async () => {
  const page = await open();
  const [spec, versions] = ["dispatch/specs/type-apple.xml", "dispatch/app-versions/gpu-and-cpu.tsv"];
  await page.fill("#host", mac);
  await page.fill("#spec", data(spec));
  await drop(page, "header", { "versions.tsv": data(versions) });
  await page.getByText("App versions: what is sent").click();
  await page.locator(".section").getByText("sieve version 1.00 (opencl_apple_gpu)").first().waitFor();
  await page.locator(".fix").first().waitFor();
  await button(page, "Share").click();
  await button(page, "Copy as JSON").click();
  const printed = command(["analyze", "--spec", dataPath(spec), "--app-versions", dataPath(versions)], { input: mac });
  assert.deepEqual(JSON.parse(await clipboard(page)), JSON.parse(printed.replaceAll('"source": "input"', '"source": "paste"')));
});

test("a saved probe of a real GPU shows its measured speed beside the estimate", async () => {
  const page = await open();
  await page.fill("#host", data("../formats/probe-1-run.txt"));
  await verdictSays(page, "ran a test kernel at 65.19 TFLOPS in FP32 and 30.72 TFLOPS in FP64. BOINC estimates 66.91 TFLOPS");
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
  assert.equal((await download(page, "Download")).toString(), before.replace(">apple<", ">apple_gpu<"));
  await button(page, "Undo").click();
  await finding(page, "booked-as-cpu").waitFor();
  assert.equal(await page.inputValue("#spec"), before);
});

test("evidence is underlined in both texts", async () => {
  const page = await open();
  await button(page, "The class reserves no GPU").click();
  await finding(page, "booked-as-cpu").locator(".link").first().click();
  assert.deepEqual(await page.locator(".paint mark").allTextContents(), ["<coproc_apple_gpu>", "<gpu_type>apple</gpu_type>"]);
});

test("a tall editor paints every line that can be seen, under its own number", async () => {
  const page = await open({ viewport: { width: 1360, height: 2400 } });
  await page.fill("#host", Array.from({ length: 400 }, (_, index) => `line ${index + 1}`).join("\n"));
  await page.locator("#host").evaluate((box) => box.scrollTo(0, 99 * 20));
  const box = await page.locator("#host").boundingBox();
  assert.ok(box);
  const lastInView = 99 + Math.floor(box.height / 20);
  for (const number of [100, lastInView]) {
    const line = await page.locator(".host .lines > div", { hasText: `line ${number}` }).boundingBox();
    assert.equal(Math.round((line?.y ?? 0) - box.y), 8 + (number - 100) * 20);
  }
  const numbers = (await page.locator(".host .numbers").innerText()).trim().split("\n");
  assert.deepEqual(await page.locator(".host .lines > div").allTextContents(), numbers.map((number) => `line ${number}`));
});

test("a finding explains itself on request", async () => {
  const page = await open();
  await button(page, "The class reserves no GPU").click();
  await finding(page, "booked-as-cpu").getByText("Why this happens").click();
  await finding(page, "booked-as-cpu").locator("pre", { hasText: "<gpu_type>apple_gpu</gpu_type>" }).locator("visible=true").waitFor();
});

test("what-ifs change the verdict and leave the paste alone", async () => {
  const page = await open();
  await button(page, "A Mac on client 7.x").click();
  const pasted = await page.inputValue("#host");
  await page.getByLabel("Client", { exact: true }).selectOption("8.2.15");
  await verdictSays(page, "is eligible for GPU tasks");
  await page.getByLabel("Server", { exact: true }).first().selectOption("1.4");
  await verdictSays(page, "1.4, does not know Apple GPUs");
  await button(page, "Remove client = 8.2.15").click();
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

test("a document in the wrong box goes to its side", async () => {
  const page = await open();
  await page.fill("#spec", mac);
  await verdictSays(page, "is eligible");
  await page.fill("#host", data("dispatch/specs/recipe.xml"));
  await says(page, "belongs to the project's documents");
  assert.deepEqual([await page.inputValue("#host"), await page.inputValue("#spec")], [mac, data("dispatch/specs/recipe.xml")]);
});

test("a host's page and the applications page give a helper a verdict and a reply", async () => {
  const page = await open();
  await page.fill("#host", data("site/hosts/1.6-11.txt"));
  await page.fill("#spec", data("site/1.6/apps.txt"));
  await verdictSays(page, "not public");
  assert.deepEqual(await chips(page), ["paste", "app versions"]);
  await button(page, "Copy reply").click();
  assert.match(await clipboard(page), /has an app for/);
});

test("an editor numbers and colours its lines, and shows a log's messages rather than its dates", async () => {
  const page = await open();
  await button(page, "A Mac on client 7.x").click();
  await page.waitForFunction(() => (document.getElementById("host")?.scrollLeft ?? 0) > 100);
  assert.equal(await page.locator(".pane.project .lines > :nth-child(4) .tag").first().textContent(), "<gpu_type>");
  await page.fill("#host", data("planted/s78/event_log.txt"));
  await page.locator("#host").evaluate((box) => (box.scrollTop = 70 * 20));
  const numbers = page.locator(".pane.host .numbers", { hasText: "75" });
  const position = (await numbers.innerText()).split("\n").indexOf("75");
  assert.equal(await page.locator(".pane.host .lines > div").nth(position).textContent(), data("planted/s78/event_log.txt").split("\n")[74]);
});

test("a healthy Mac with 76 app versions fits in two screens, with its grouping above the matrix", async () => {
  const page = await open();
  const classes = [...data("plan-classes/specs/gpu.xml").matchAll(/<name>(.*)<\/name>/g)].map((match) => match[1]).slice(0, 75);
  const others = classes.map((_, index) => `<plan_class><name>cuda_${index}</name><gpu_type>nvidia</gpu_type></plan_class>`).join("\n");
  const rows = classes.map((_, index) => `sieve,windows_x86_64,100,cuda_${index}\n`).join("");
  await drop(page, "header", {
    "request.xml": mac,
    "spec.xml": data("dispatch/specs/recipe.xml").replace("</plan_classes>", `${others}</plan_classes>`),
    "versions.csv": `app,platform,version_num,plan_class\n${rows}sieve,arm64-apple-darwin,100,opencl_apple_gpu\n`,
  });
  await isAllWell(page);
  await settled(page);
  await layOutAll(page);
  assert.ok((await page.locator(".output").evaluate((output) => output.scrollHeight)) <= 1800);
  const top = async (/** @type {string} */ selector) => (await page.locator(selector).first().boundingBox())?.y ?? NaN;
  assert.ok((await top(".grouping")) < (await top(".matrix")));
});

test("the reference is searched, and holds the Apple guide", async () => {
  const page = await open();
  await button(page, "Reference").click();
  await page.getByLabel("Search").fill("min_metal_support never checked");
  const shown = await page.locator(".articles summary").locator("visible=true").allTextContents();
  assert.ok(shown.includes("What to write") && shown.length < 6, String(shown));
});

test("a link holds no secret, and gives the same verdict in a fresh profile", async () => {
  for (const name of ["plan-classes/hosts/win_three_vendors_wsl_gpu.xml", "client/captures/7.20.5/apple-m2--reply-apple_gpu/event_log.txt", "h200/clinfo.txt"]) {
    const page = await open();
    await page.fill("#spec", data("dispatch/specs/amd.xml"));
    await page.getByLabel("Open file of the host").setInputFiles(dataPath(name));
    await says(page, "This host and");
    await button(page, "Share").click();
    const link = await page.inputValue("#link");
    const inside = inflateSync(Buffer.from(link.split("#v1.")[1], "base64url")).toString();
    assert.equal(inside, await page.locator(".preview").textContent());
    const personal = [...data(name).matchAll(/<(?:authenticator|hostid|domain_name|ip_addr|host_cpid|cross_project_id)>([^<]+)/g)].map((match) => match[1]);
    for (const value of [...personal, "example-host", "job_1"]) assert.ok(!inside.includes(value), value);
    const other = await open({ url: link });
    await says(other, "This host and");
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

const file = join(root, "dist/schedlens.html");

test("the single file is at most 1.5 MB gzipped", () => {
  const size = gzipSync(readFileSync(file)).length;
  assert.ok(size <= 1_500_000, `${size} bytes`);
});

test("the single file works from disk", async () => {
  const page = await open({ url: pathToFileURL(file).href, offline: true });
  await button(page, "A healthy Mac").click();
  await verdictSays(page, "is eligible");
  await page.getByLabel("Open file of the host").setInputFiles({ name: "log", mimeType: "text/plain", buffer: Buffer.from(data("pastes/apple-m2-7x-no-work.txt").repeat(400)) });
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
  const tabTo = async (/** @type {string} */ words, key = "Tab") => {
    for (let presses = 0; !(await focused(page)).startsWith(words); presses++) {
      assert.ok(presses < 60, `no way to ${words}`);
      await page.keyboard.press(key);
    }
  };
  await tabTo("The class reserves no GPU");
  await page.keyboard.press("Enter");
  await settled(page);
  await page.locator("[aria-live]", { hasText: "as CPU tasks" }).waitFor({ state: "attached" });
  await tabTo("matrix-0-0");
  for (let column = 0; column < 2; column++) await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  assert.equal(await focused(page), "matrix-trace");
  assert.match(await page.locator("#matrix-trace").innerText(), /M1 on 7\.x and opencl_apple_gpu: rejected/);
  await page.keyboard.press("Escape");
  assert.equal(await focused(page), "matrix-0-2");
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
  await page.locator("#built-1-0", { hasText: "on GPU" }).waitFor();
  await button(page, "Add to the spec").click();
  await verdictSays(page, "Plan class opencl_apple_gpu accepts it");
  await isAllWell(page);
});

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  for (const width of [1360, 320]) {
    test(`${colorScheme} at ${width} px: no serious axe violation and no sideways scroll`, async () => {
      const page = await open({ colorScheme, viewport: { width, height: 900 } });
      await page.evaluate(axe.source);
      await layOutAll(page);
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
      await button(page, "Examples").click();
      await page.locator("#example-menu").getByText("Chosen, and never sent").click();
      await settled(page);
      await check();
      if (width < 800) await button(page, "Input").click();
      await page.fill("#host", data("lifelike/l03/data/stdoutdae.txt"));
      await button(page, "Result").click();
      await page.locator("#timeline").waitFor();
      await check();
      await page.locator(".ways input").first().setInputFiles(dataPath("lifelike/l38/data"));
      await page.locator("#checklist").waitFor();
      await check();
      for (const name of ["Build a class", "Fleet", "Reference", "Examples", "Share"]) {
        await button(page, name).click();
        await check();
        await page.keyboard.press("Escape");
      }
    });
  }
}
