// Takes the README's screenshot.

import { join } from "node:path";
import { root, start } from "./harness.mjs";

const site = await start();
const { page } = await site.open();
await page.getByRole("button", { name: "The class reserves no GPU" }).last().click();
await page.getByText("Preview fix").click();
await page.getByText("plan_class_spec.xml, line").first().click();
await page.waitForTimeout(200);
await page.screenshot({ path: join(root, "docs/screenshot.png") });
await site.stop();
