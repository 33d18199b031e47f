// The page and the command make the same of every folder in the fixtures, and of its files.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dropPaths, open } from "./actions.mjs";
import { command, dataPath } from "./harness.mjs";

/** @typedef {import("./actions.mjs").Page} Page */

const MOST_DOCUMENTS = 16;

/** It and all below it, but for the parts of a project or a data directory. @param {string} path @returns {string[]} */
function folders(path) {
  const inside = readdirSync(path, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const apart = inside.filter(({ name }) => !["apps", "buda_apps", "projects", "slots"].includes(name));
  return [path, ...apart.flatMap(({ name }) => folders(join(path, name)))];
}

/** @param {string} json */
function substance(json) {
  if (!json) return "no report";
  const { verdict, projects, findings, dispatch, tasks_at_once } = JSON.parse(json);
  const told = findings.map((/** @type {Record<string, string>} */ own) => `${own.severity} ${own.code}: ${own.message}`);
  return { verdict, projects, told, dispatch, tasks_at_once };
}

/** The report as JSON, or nothing if the page has none. @param {Page} page @param {string[]} paths @returns {Promise<string>} */
async function shown(page, paths) {
  await page.evaluate(() => {
    [...document.querySelectorAll("button")].find((own) => own.textContent === "Clear")?.click();
  });
  await dropPaths(page, "header", paths);
  await page.waitForFunction(() => document.querySelector("main")?.ariaBusy === "false" && document.querySelector(".chip"), null, { polling: 10 });
  return page.evaluate(async () => {
    const named = (/** @type {string} */ name) => [...document.querySelectorAll("button")].find((own) => own.textContent === name);
    let copied = "";
    navigator.clipboard.writeText = async (text) => void (copied = text);
    named("Copy as JSON")?.click();
    await new Promise((resolve) => setTimeout(resolve));
    return copied;
  });
}

for (const top of readdirSync(dataPath(""), { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
  test(`the page and the command agree on ${top.name}/`, async () => {
    const page = await open();
    for (const folder of folders(dataPath(top.name))) {
      const entries = readdirSync(folder).sort().map((name) => join(folder, name));
      const isOneHosts = entries.length <= MOST_DOCUMENTS && entries.every((path) => /\.\w+$|projects$|slots$/.test(path));
      for (const paths of isOneHosts ? [[folder], entries] : [[folder]]) {
        assert.deepEqual(substance(await shown(page, paths)), substance(command(["analyze", ...paths], {})), String(paths));
      }
    }
  });
}
