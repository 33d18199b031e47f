import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { button, chips, clipboard, download, drop, dropPaths, finding, folder, mac, open, says, verdictSays } from "./actions.mjs";
import { command, data, dataPath, root } from "./harness.mjs";

const printed = (/** @type {string} */ cwd, /** @type {string[]} */ words) => JSON.parse(command(words, { cwd }));
const shownSummary = async (/** @type {import("./actions.mjs").Page} */ page) => JSON.parse((await download(page, "Download JSON")).toString());

test("a folder of requests gives the command's summary and comparison", async () => {
  const page = await open();
  const [now, old] = ["plan-classes/specs/apple_working.xml", "dispatch/specs/type-apple.xml"];
  await page.fill("#spec", data(now));
  await button(page, "Fleet").click();
  await page.getByLabel("Compare with an old spec").setInputFiles(dataPath(old));
  await page.getByLabel("Choose a folder").setInputFiles(dataPath("plan-classes/hosts"));
  await says(page, "requests, on server 1.6");
  assert.ok((await page.locator(".bar svg").count()) > 10);
  assert.deepEqual(await shownSummary(page), printed(dataPath("plan-classes"), ["fleet", "hosts", "--spec", dataPath(now), "--against", dataPath(old)]));
});

test("an export or a table that is dropped anywhere gives the command's summary", async () => {
  for (const hosts of ["site/master/host.gz", "site/host-table-1.6.tsv"]) {
    const page = await open();
    await page.fill("#spec", data("site/plan_class_spec.xml"));
    await dropPaths(page, "header", [dataPath(hosts)]);
    await says(page, "34 active hosts from 34 rows");
    assert.deepEqual(await shownSummary(page), printed(root, ["fleet", dataPath(hosts), "--spec", dataPath("site/plan_class_spec.xml")]));
  }
});

test("the export of 1.6.2 is refused with the query", async () => {
  const page = await open();
  await drop(page, "header", { "host.gz": readFileSync(dataPath("site/1.6/host.gz")) });
  await says(page, "garbles it");
});

test("a dropped project folder is checked as a whole, and its password is not shown", async () => {
  const page = await open();
  const project = folder("mine", {
    "plan_class_spec.xml": data("dispatch/specs/recipe.xml"),
    "config.xml": "<boinc><config><db_passwd>planted-secret</db_passwd><daily_result_quota>9</daily_result_quota></config></boinc>",
    "keys/upload_private": "planted-secret",
    "apps/sieve/1.10/windows_x86_64__opencl_apple_gpu/sieve.exe": "x",
  });
  await dropPaths(page, "header", [project]);
  await finding(page, "version-misplaced").waitFor();
  assert.deepEqual(await chips(page), ["plan_class_spec.xml", "scheduler options", "apps/"]);
  await button(page, "scheduler options").click();
  assert.match(await page.inputValue("#spec"), /daily_result_quota/);
  assert.ok(!(await page.content()).includes("planted-secret"));
  await button(page, "Fleet").click();
  await says(page, "simulated hosts are eligible");
  assert.deepEqual(await shownSummary(page), printed(dirname(project), ["check", "mine"]).fleet);
});

test("hosts in subfolders go by their paths, and each bad file counts", async () => {
  const page = await open();
  const files = Object.fromEntries(["ann", "bob", "cy"].map((name) => [`${name}/sched_request.xml`, "x"]));
  await button(page, "Fleet").click();
  await dropPaths(page, ".drop", [folder("all", { ...files, "dee/sched_request.xml.gz": gzipSync(mac) })]);
  await says(page, "all/bob/sched_request.xml");
  const { hosts, unreadable } = await shownSummary(page);
  assert.deepEqual([hosts, unreadable], [1, 3]);
});

test("a long list, an empty folder, capitals, a missing spec and Clear are each said or handled", async () => {
  const page = await open();
  const request = (/** @type {number} */ number) => mac.replaceAll("Apple M2", `Apple M${number}`).replace(/<hostid>\d+/, `<hostid>${number}`);
  await button(page, "Fleet").click();
  await dropPaths(page, ".drop", [folder("empty", {})]);
  await says(page, "That folder is empty");
  await dropPaths(page, ".drop", [folder("all", Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`BOB${index}.XML`, request(index + 1)])))]);
  for (const words of ["30 hosts from 30 requests", "The JSON lists 10 more", "No spec is given"]) await says(page, words);
  await button(page, "Clear").click();
  await button(page, "Fleet").click();
  await says(page, "simulated hosts, on server");
});

const faultyProject = {
  "plan_class_spec.xml": `<plan_classes>
    <plan_class><name>mac_opencl</name><gpu_type>apple_gpu</gpu_type><opencl/></plan_class>
    <plan_class><name>cuda</name><gpu_type>nvidia</gpu_type><cuda/><min_gpu_ram_mb>102400</min_gpu_ram_mb></plan_class>
  </plan_classes>`,
  "config.xml": "<boinc><config><daily_result_quota>9</daily_result_quota><homogeneous_redundancy>1</homogeneous_redundancy></config></boinc>",
};
const faultyApps = {
  "apps/sieve/1.10/arm64-apple-darwin__mac_opencl/sieve": "x",
  "apps/sieve/1.10/windows_x86_64/a.exe": "x",
  "apps/sieve/1.10/windows_x86_64/b.dll": "x",
};

/** @param {{findings: {code: string, severity: string, message: string}[]}} report @returns {string[]} */
const findingsOf = (report) => report.findings.map(({ severity, code, message }) => `${severity} ${code}: ${message}`).sort();

/** @param {import("./actions.mjs").Page} page @returns {Promise<string[]>} */
async function shownFindings(page) {
  await button(page, "Share").click();
  await button(page, "Copy as JSON").click();
  const report = JSON.parse(await clipboard(page));
  await button(page, "Close").click();
  return findingsOf(report);
}

/** @param {Record<string, string>} files */
async function openProject(files) {
  const [page, project] = [await open(), folder("mine", files)];
  await dropPaths(page, "header", [project]);
  await says(page, "and nothing else");
  return { page, project, check: (/** @type {string[]} */ ...words) => findingsOf(printed(project, ["check", ".", ...words])) };
}

test("a folder has the findings of check: whole, without apps/, and with nothing but apps/", async () => {
  for (const files of [{ ...faultyProject, ...faultyApps }, faultyProject, faultyApps]) {
    const { page, check } = await openProject(files);
    assert.notDeepEqual(check(), []);
    assert.deepEqual(await shownFindings(page), check());
  }
});

test("a folder keeps the findings of check through a renaming fix, a table and a host", async () => {
  const { page, project, check } = await openProject({ ...faultyProject, ...faultyApps });
  await finding(page, "name-implies-other-resource").locator(".fix summary").click();
  await button(page, "Apply").click();
  await says(page, "have no class until you publish");
  writeFileSync(join(project, "plan_class_spec.xml"), await page.inputValue("#spec"));
  assert.deepEqual(await shownFindings(page), check());

  const table = "app,platform,version_num,plan_class\nsieve,windows_x86_64,100,cuda\n";
  writeFileSync(join(project, "versions.csv"), table);
  await drop(page, "header", { "versions.csv": table });
  await button(page, "versions.csv").waitFor();
  const expected = check("--app-versions", "versions.csv");
  assert.ok(expected.some((line) => line.includes("folder-misread")));
  assert.deepEqual(await shownFindings(page), expected);

  await page.fill("#host", data("plan-classes/hosts/win_rtx3080.xml"));
  await says(page, "RTX 3080");
  const withHost = await shownFindings(page);
  assert.deepEqual(expected.filter((line) => !withHost.includes(line)), []);
});

test("the link of a folder tells its sender and its reader what it lacks", async () => {
  const { page } = await openProject(faultyApps);
  await button(page, "Share").click();
  await says(page, "The link lacks the checks of the project's folder");
  const reader = await open({ url: await page.inputValue("#link") });
  await says(reader, "The link lacks the checks of the project's folder");
});

test("a log, a table and a spec that are dropped on Fleet give the command's advice, which can be applied and undone", async () => {
  const page = await open();
  await dropPaths(page, "header", [dataPath("day/app-versions.tsv")]);
  await button(page, "Fleet").click();
  const [spec, ...sources] = ["day/plan_class_spec.xml", "day/hosts.tsv", "day/debug/scheduler.log.gz"].map(dataPath);
  await page.getByLabel("Choose files").setInputFiles([spec, ...sources]);
  await says(page, "set gpu_type to apple_gpu");
  assert.deepEqual(await shownSummary(page), printed(root, ["fleet", ...sources, "--spec", spec, "--app-versions", dataPath("day/app-versions.tsv")]));
  assert.ok((await page.locator(".columns rect").count()) > 48);
  await page.getByText("Preview the edit").first().click();
  await button(page, "Apply").click();
  await says(page, "104 of 158 active hosts are eligible");
  await button(page, "Undo").click();
  await says(page, "95 of 158 active hosts are eligible");
});

test("a log that is dropped with a host table goes to Fleet too", async () => {
  const page = await open();
  await dropPaths(page, "header", ["day/default/scheduler.log.gz", "day/hosts.tsv", "day/plan_class_spec.xml"].map(dataPath));
  await says(page, "158 hosts made");
});
