// SPDX-License-Identifier: MIT
// Usage: node diff.js
// Uses the pages that test_diff_page.c has left in the working directory, and saves report.html
// again.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { open, runChecks } from "./report_actions.js";

/** @typedef {import("./harness.js").Page} Page */

/**
 * @param {Page} page
 * @param {string} title how its description begins
 */
const frame = (page, title) => page.locator(`.frame[title^="${title}"]`);

/** @param {import("playwright-core").Locator} element */
const shade = async (element) =>
	(await element.getAttribute("style"))?.match(/--own: var\(--(\w+)\)/)?.[1];

/** @param {Page} page */
const rowNames = (page) => page.locator("#changes td:first-child .name").allTextContents();

/** @param {string} colour as rgb(1, 2, 3) */
function luminance(colour) {
	const [red, green, blue] = (colour.match(/\d+/g) ?? []).map(
		(part) => ((Number(part) / 255 + 0.055) / 1.055) ** 2.4,
	);

	return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** @type {import("./report_actions.js").Checks} */
const CHECKS = {
	async "the verdict comes first, and each path has its own change"(page) {
		await open(page, "solver");
		assert.match(await page.locator("h1").innerText(), /^FAIL: 5 of \d rows/);
		assert.equal(await shade(frame(page, "spmv: 301 ms → 904 ms · +603 ms (+200.3%)")), "slower2");
		assert.equal(await shade(frame(page, "dot: 150 ms → 100 ms")), "faster1");
		assert.equal(await shade(frame(page, "dot: 100 ms → 150 ms")), "slower1");
		assert.match(
			await page.locator("#changes tr", { hasText: "dot" }).innerText(),
			/no clear change\s+250 ms\s+250 ms/,
		);
		assert.match(await page.locator("#changes tr", { hasText: "spmv" }).innerText(), /FAILS.*5 → 15/s);
	},

	async "what is new or gone has its width and an outline, and names stay text"(page) {
		await open(page, "solver");

		const [gone, added] = [frame(page, "write: gone"), frame(page, "</script><img src=x")];
		const [width, spmv] = [await gone.boundingBox(), await frame(page, "spmv:").boundingBox()];

		assert.equal((Number(spmv?.width) / Number(width?.width)).toFixed(1), "4.5");
		assert.deepEqual([await shade(gone), await shade(added)], ["gone", "new"]);
		assert.deepEqual(
			await page.evaluate(`["(--gone)", "(--new)"].map((shade) =>
				getComputedStyle(document.querySelector('.frame[style*="' + shade + '"]')).outlineStyle)`),
			["dashed", "solid"],
		);
		assert.equal(await page.locator("img").count(), 0);
		assert.match(await page.locator("#summary dd").last().innerText(), /<img src=x/);
	},

	async "the legend has every colour, on which text can be read in light and dark"(page) {
		await open(page, "solver");
		for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
			await page.emulateMedia({ colorScheme });

			/** @type {string[]} */
			const [ink, ...grounds] = await page.evaluate(`[getComputedStyle(document.body).color,
				...Array.from(document.querySelectorAll(".legend .shade"),
					(swatch) => getComputedStyle(swatch).backgroundColor)]`);

			assert.equal(grounds.length, 9);
			for (const ground of grounds) {
				const [dark, light] = [ink, ground].map(luminance).sort((a, b) => a - b);

				assert.ok((light + 0.05) / (dark + 0.05) >= 4.5, `${ink} on ${ground}`);
			}
		}
	},

	async "zoom and searches survive a reload and Back, and are printed"(page) {
		await open(page, "solver");
		await page.getByLabel("Search rows").fill("sp");
		await page.getByLabel("Search frames").fill("dot");
		await frame(page, "check:").click();
		await page.reload();
		await page.locator(".frame.match").waitFor();
		assert.deepEqual(await page.locator(".frame:not(.above) bdi").allTextContents(), [
			"check",
			"dot",
		]);
		assert.deepEqual(await rowNames(page), ["spmv"]);
		await page.pdf({ path: "solver.pdf", format: "A4" });
		await page.goBack();
		await frame(page, "spmv:").waitFor();
	},

	async "sampled functions are frames, and few samples are no change"(page) {
		await open(page, "sampled");
		assert.equal(await shade(frame(page, "force: 600 ms → 1.59 s")), "slower2");
		assert.equal(await shade(frame(page, "neighbours: 400 ms → 400 ms")), "same");
		assert.equal(await shade(frame(page, "rare:")), "same");
		assert.equal(await page.locator(".frame.sampled").count(), 3);
	},

	async "sides of different sizes are warned of, and their counts left out"(page) {
		await open(page, "threads");
		assert.match(await page.locator(".warning").innerText(), /with 4 threads; prof scale/);
		assert.doesNotMatch(await page.locator("#changes table").innerText(), /4,000/);
	},

	async "the one change among 10,000 events is found"(page) {
		await open(page, "many");
		assert.deepEqual((await rowNames(page)).slice(0, 2), ["(whole run)", "e4321"]);
		assert.equal(await shade(page.locator('.bundle[title$=": 1 slower"]')), "slower0");
		assert.ok((await page.locator(".frame").count()) < 100);
		assert.equal(await page.locator("#changes .pager span").innerText(), "1–30 of 10,001");
		await page.getByLabel("Search rows").fill("e1234");
		assert.deepEqual(await rowNames(page), ["e1234"]);
		await open(page, "many", "#changes-rows=Changed+rows");
		assert.deepEqual(await rowNames(page), ["(whole run)", "e4321"]);
	},

	async "a report is saved as the browser holds it"(page) {
		await open(page, "report");
		writeFileSync("saved.html", await page.content());
	},
};

await runChecks("threads", CHECKS);
