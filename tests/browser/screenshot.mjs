// Takes the README's screenshot.

import { join } from "node:path";
import { data, root, start } from "./harness.mjs";

const site = await start();
const { page } = await site.open({ viewport: { width: 1360, height: 1240 } });
await page.fill("#host", data("lifelike/l03/data/stdoutdae.txt"));
await page.locator(".lane", { hasText: "No answer" }).locator("button").first().click();
await page.locator(".output").evaluate((output) => output.scrollTo(0, 0));
await page.waitForTimeout(200);
await page.screenshot({ path: join(root, "docs/screenshot.png") });
await site.stop();
