// Whose a document is, what it replaces, and that no work is lost. In Chromium and Firefox, from a
// file on disk. Playwright drives only its own build of Firefox, so both go through Puppeteer.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { data, dataPath, findChromium, findFirefox, root } from "./harness.mjs";

const address = pathToFileURL(join(root, "dist/schedlens.html")).href;
const mac = data("dispatch/requests/m2-8.0-both.xml");
const recipe = data("dispatch/specs/recipe.xml");
const planted = (/** @type {string} */ run, name = "event_log.txt") => data(`planted/${run}/${name}`);

/** By their paths, which start with `prefix`. @param {string} folder @param {string} prefix @returns {Record<string, string>} */
function filesIn(folder, prefix) {
  const names = readdirSync(dataPath(folder), { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => statSync(join(dataPath(folder), name)).isFile());
  return Object.fromEntries(files.map((name) => [prefix + name, readFileSync(join(dataPath(folder), name), "utf8")]));
}

class User {
  /** @type {string[]} */
  questions = [];
  agrees = false;

  /** @param {import("puppeteer-core").Page} page */
  constructor(page) {
    this.page = page;
    page.on("dialog", (dialog) => {
      this.questions.push(dialog.message());
      void (this.agrees ? dialog.accept() : dialog.dismiss());
    });
  }

  /** @param {string} name */
  async click(name) {
    const find = (/** @type {string} */ name) =>
      [...document.querySelectorAll("button, summary")].find((own) => own.checkVisibility() && own.textContent?.startsWith(name));
    const found = /** @type {import("puppeteer-core").ElementHandle<HTMLElement>} */ (await this.page.waitForFunction(find, {}, name));
    await found.evaluate((own) => own.click());
  }

  /** As the browser does it: the box takes what the page leaves to it. @param {string} id @param {string} text */
  paste(id, text) {
    return this.page.evaluate((id, text) => {
      const box = /** @type {HTMLElement} */ (document.getElementById(id));
      box.focus();
      const event = new ClipboardEvent("paste", { clipboardData: new DataTransfer(), bubbles: true, cancelable: true });
      event.clipboardData?.setData("text/plain", text);
      if (box.dispatchEvent(event)) document.execCommand("insertText", false, text);
    }, id, text);
  }

  /** A path that ends in a slash is a folder's. @param {Record<string, string>} files */
  async drop(files, selector = "header") {
    await this.page.evaluate((files, selector) => {
      const dataTransfer = new DataTransfer();
      for (const [path, text] of Object.entries(files)) dataTransfer.items.add(new File([text], path.split("/").at(-1) || "folder"));
      Object.keys(files).forEach((value, index) => Object.defineProperty(dataTransfer.files[index], "webkitRelativePath", { value }));
      document.querySelector(selector)?.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, files, selector);
    await this.settle();
  }

  async settle() {
    await this.page.waitForFunction(() => new Promise((done) => setTimeout(() => done(document.querySelector("main")?.ariaBusy === "false"), 50)));
  }

  /** @param {string} selector @returns {Promise<string>} */
  async read(selector) {
    await this.settle();
    return this.page.$$eval(selector, (all) => all.filter((own) => own.checkVisibility()).map((own) => own.textContent).join("|"));
  }

  /** @param {string} selector @param {string} words */
  async sees(selector, words) {
    const has = (/** @type {string} */ selector, /** @type {string} */ words) =>
      [...document.querySelectorAll(selector)].some((own) => own.checkVisibility() && own.textContent?.includes(words));
    await this.page.waitForFunction(has, {}, selector, words);
  }

  chips = () => this.read(".chips .chip > :first-child");
  spec = () => this.page.$eval("textarea#spec", (box) => box.value);

  /** All that a moderator would read or copy. */
  async answer() {
    const reply = await this.page.$eval("#reply blockquote", (own) => own.textContent);
    return [await this.read("#verdict, #projects"), reply];
  }
}

const launchers = {
  Chromium: () => puppeteer.launch({ executablePath: findChromium(), args: ["--no-sandbox"] }),
  Firefox: () => puppeteer.launch({ browser: "firefox", executablePath: findFirefox() }),
};

for (const [name, launch] of Object.entries(launchers)) {
  describe(name, { timeout: 600_000 }, () => {
    /** @type {import("puppeteer-core").Browser} */
    let browser;
    before(async () => void (browser = await launch()));
    after(() => browser.close());

    async function open(fragment = "") {
      const page = await browser.newPage();
      await page.setViewport({ width: 1360, height: 900 });
      await page.goto(address + fragment);
      await page.waitForSelector("main");
      return new User(page);
    }

    test("a moderator's three volunteers in a row each get their own answer", async () => {
      const logs = [planted("s78"), data("pastes/german-driver-too-old.txt"), planted("s28")];
      const user = await open();
      const alone = [];
      for (const log of logs) {
        await user.click("Clear");
        await user.paste("host", log);
        await user.settle();
        alone.push(await user.answer());
      }
      assert.equal(new Set(alone.map(String)).size, 3);
      await user.click("Clear");
      for (const [index, log] of logs.entries()) {
        await user.paste("host", log);
        await user.settle();
        assert.deepEqual([await user.answer(), await user.chips()], [alone[index], "paste"]);
      }
    });

    test("another computer starts afresh, says so, and can be undone or joined", async () => {
      const user = await open();
      const preferences = "<project_preferences><no_cuda>1</no_cuda></project_preferences>";
      await user.drop({ "first.txt": planted("s78"), "client_state.xml": planted("s78", "client_state.xml"), "prefs.xml": preferences });
      await user.click("driver genes");
      await user.drop({ "second.txt": planted("s28") });
      await user.sees(".verdict-card", "taken for another computer");
      assert.deepEqual([await user.chips(), await user.read(".assumes .chip")], ["second.txt", ""]);
      await user.click("Undo");
      assert.equal(await user.chips(), "first.txt|client_state.xml|prefs.xml");

      await user.drop({ "later.txt": "26-Dec-2026 09:00:00 [driver genes] work fetch resumed by user\n" });
      await user.click("It is the same computer");
      assert.match(await user.chips(), /^first.txt\|client_state.xml\|later.txt/);
    });

    test("a corrected file replaces the old, also within a folder", async () => {
      const user = await open();
      const directory = filesIn("lifelike/l38/data", "BOINC/");
      await user.drop(directory);
      const [chips, fault] = [await user.chips(), "gpu_usage"];
      await user.sees("#checklist", fault);
      const old = directory["BOINC/projects/pulsar.example.org/app_config.xml"];
      await user.drop({ "app_config.xml": old.replace("<gpu_usage>2<", "<gpu_usage>1<") });
      assert.equal((await user.chips()).split("|").length, chips.split("|").length);
      assert.doesNotMatch(await user.read('[data-code="config-error"]'), /gpu_usage/);
      await user.drop(directory);
      assert.equal(await user.chips(), chips);

      await user.click("Clear");
      await user.drop({ "mine/config.xml": "<boinc><config><daily_result_quota>9</daily_result_quota><dont_send_jobs/></config></boinc>" });
      await user.sees("#verdict", "dont_send_jobs");
      await user.drop({ "config.xml": "<boinc><config><daily_result_quota>9</daily_result_quota></config></boinc>" });
      await user.sees("#verdict", "No errors or warnings");
    });

    test("stray text on the project's side is no spec", async () => {
      const user = await open();
      await user.paste("host", mac);
      await user.settle();
      const answer = await user.answer();
      for (const [text, words] of [
        ["Our project has Mac apps.", "nothing in it was recognised"],
        ["https://project.example/apps.php", "nothing in it was recognised"],
        ["<boinc><app><name>sieve</name></app></boinc>", "nothing in it was recognised"],
        [data("site/master/apps.txt"), "Add ?xml=1"],
      ]) {
        await user.paste("spec", text);
        await user.sees(".verdict-card .remark", words);
        assert.deepEqual(await user.answer(), answer);
        await user.click("Undo");
      }
    });

    test("one bad document stops nothing, and is marked", async () => {
      const user = await open();
      await user.drop({ "post.txt": "Any ideas?", "log.txt": planted("s78") });
      await user.sees("#verdict", "ClimateGrid sent no GPU tasks");
      assert.equal(await user.read(".chip.unread > :first-child"), "post.txtnot read");
      await user.drop({ "versions.csv": "app,platform,version_num,plan_class\na,b,1,\na,b,x,\na,b,2,\n" }, ".pane.project");
      await user.sees(".verdict-card .remark", "line 3");
      await user.sees("#verdict", "ClimateGrid sent no GPU tasks");
      await user.click("Clear");
      await user.drop({ "mine/plan_class_spec.xml": recipe, "mine/project.xml": "<boinc>\n<app>\n</boinc>" });
      await user.sees('[data-code="folder-misread"]', "not well-formed at line 3");
    });

    test("an example makes way for a log and for a fleet", async () => {
      const user = await open();
      await user.click("The class reserves no GPU");
      await user.paste("host", data("pastes/german-driver-too-old.txt"));
      await user.sees("#verdict", "too old");
      assert.equal(await user.chips(), "paste");
      await user.click("Clear");
      await user.click("The class reserves no GPU");
      await user.drop({ "hosts.tsv": data("site/host-table-1.6.tsv") });
      await user.sees("#fleet", "No spec is given");
    });

    test("a folder is taken for what the command takes it for", async () => {
      const user = await open();
      await user.drop({ "mine/plan_class_spec.xml": recipe, "mine/apps/sieve/1.00/arm64-apple-darwin__opencl_apple_gpu/": "" });
      await user.sees('[data-code="folder-misread"]', "holds no program");
      await user.drop(filesIn("site", "site/"));
      assert.equal(await user.chips(), "plan_class_spec.xml|apps/");
      for (const prefix of ["", "Jane/BOINC/"]) {
        await user.click("Clear");
        await user.drop(filesIn("lifelike/l03/data", prefix));
        await user.sees("#checklist", "No new tasks");
      }
    });

    test("the simulated hosts are held to the project's configuration and settings", async () => {
      const user = await open();
      const spec = "<plan_classes><plan_class><name>mt</name><min_ncpus>4</min_ncpus></plan_class></plan_classes>";
      await user.paste("spec", spec);
      await user.sees(".matrix", "Yes");
      await user.drop({ "config.xml": "<boinc><config><max_ncpus>2</max_ncpus></config></boinc>" });
      await user.page.waitForFunction(() => !document.querySelector(".matrix")?.textContent?.includes("Yes"));
      await user.sees(".matrix", "No");
    });

    test("no work is dropped without a question", async () => {
      const user = await open();
      const project = { "mine/plan_class_spec.xml": recipe };
      await user.drop(project);
      await user.click("Build a class");
      await user.click("Add to the spec");
      const built = await user.spec();
      await user.drop(project);
      await user.click("Clear");
      assert.deepEqual([user.questions.length, await user.spec()], [2, built]);
      user.agrees = true;
      await user.drop(project);
      assert.equal(await user.spec(), recipe);
      await user.page.type("#spec", " ");
      await user.click("Clear");
      assert.equal(user.questions.length, 4);

      await user.click("Fleet");
      await user.drop({ "hosts.tsv": data("site/host-table-1.6.tsv") });
      await user.page.select('select[aria-label="Compare with server"]', "1.4");
      await user.sees("#fleet", "What else changes");
      const compared = await user.read(".fleet-headline");
      await user.click("Clear");
      await user.click("Fleet");
      await user.sees("#fleet", "simulated hosts, on server");
      await user.click("Undo");
      await user.sees(".fleet-headline", compared);
    });

    test("Back does not open a link again over what was added", async () => {
      const user = await open(`${data("../formats/link-1.txt").trim()},`);
      await user.sees("#verdict", "preferences are set not to use");
      await user.click("Reference");
      await user.drop({ "config.xml": "<config><max_ncpus>2</max_ncpus></config>" });
      const chips = await user.chips();
      await user.page.evaluate(() => new Promise((done) => (addEventListener("hashchange", done), history.back())));
      assert.equal(await user.chips(), chips);
    });

    test("a class is built into a spec that has its name, or the root's end in a comment", async () => {
      const user = await open();
      await user.paste("spec", `${recipe}<!-- </plan_classes> -->\n`);
      await user.click("Build a class");
      await user.page.locator("label::-p-text(Also serve Macs)").click();
      await user.click("Add to the spec");
      await user.sees("#verdict", "No errors or warnings");
      assert.match(await user.spec(), /mac_legacy_v2[^]*<\/plan_classes>\n<!--/);
    });
  });
}
