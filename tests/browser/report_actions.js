// SPDX-License-Identifier: MIT
// What the checks of the HTML report do to a page, and read from it.
import process from "node:process";
import { pathToFileURL } from "node:url";
import { withPage } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */
/** @typedef {Record<string, (page: Page) => Promise<void>>} Checks */

/**
 * @param {Page} page
 * @param {string} selector
 */
export const texts = (page, selector) => page.locator(selector).allTextContents();

/**
 * @param {Page} page
 * @param {string} selector
 */
export const text = async (page, selector) => (await texts(page, selector)).join("\n");

/** @param {Page} page */
export const eventNames = (page) => texts(page, "#events td:first-child .name");

/** @param {Page} page */
export const cursorName = (page) => text(page, "#cursor bdi");

/** @param {Page} page */
export const frameNames = (page) => texts(page, ".frame:not(.above) bdi");

/**
 * @param {Page} page
 * @param {string[]} keys
 */
export async function press(page, ...keys) {
	for (const key of keys) await page.keyboard.press(key);
}

/**
 * Charts measure themselves in one frame and draw in the next.
 * @param {Page} page
 */
export async function settle(page) {
	await page.evaluate(
		"new Promise((f) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(f))))",
	);
}

let loads = 0;

/**
 * Loads a report anew: a new query does that, as a change of the fragment alone would not.
 * @param {Page} page
 * @param {string} name
 */
export async function open(page, name, fragment = "") {
	await page.goto(`${pathToFileURL(`${name}.html`)}?${++loads}${fragment}`);
	await settle(page);
}

/**
 * Runs all checks in one browser, and says on stderr which failed.
 * @param {string} name of any page that is there
 * @param {Checks} checks
 */
export function runChecks(name, checks) {
	return withPage(`${name}.html`, async (page) => {
		page.setDefaultTimeout(20000);
		for (const [title, check] of Object.entries(checks)) {
			await page.setViewportSize({ width: 1280, height: 900 });
			await page.emulateMedia({ colorScheme: "light" });
			await check(page).catch((error) => {
				process.stderr.write(`${title}: ${error.message}\n`);
				process.exitCode = 1;
			});
		}
	});
}

/**
 * A frame's part of the graph's width, in percent.
 * @param {Page} page
 * @param {string} name
 */
export async function widthOf(page, name) {
	const frame = await page.locator(`.frame[title^="${name}:"]`).boundingBox();
	const graph = await page.locator(".flame").boundingBox();

	return Math.round((100 * Number(frame?.width)) / Number(graph?.width));
}

/**
 * @param {Page} page
 * @param {string} section
 * @param {string} name of a button
 */
export function click(page, section, name) {
	return page.locator(section).getByRole("button", { name, exact: true }).click();
}

/**
 * The cells of a row of the events, by the titles of their columns.
 * @param {Page} page
 * @param {string} name
 */
export async function eventRow(page, name) {
	const titles = await texts(page, "#events th");
	const cells = await texts(page, `#events tr:has(button [title="${name}"]) > td`);

	return Object.fromEntries(titles.map((title, i) => [title, cells[i]]));
}
