// SPDX-License-Identifier: MIT
// The report on paper, as Poppler reads it from Chromium's PDFs.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { eventNames, open, texts } from "./report_actions.js";

/** @typedef {import("./harness.js").Page} Page */

/**
 * Leaves printed.pdf, and gives its text.
 * @param {Page} page
 * @param {string} format
 */
async function printed(page, format) {
	await page.pdf({ path: "printed.pdf", format });
	return execFileSync("pdftotext", ["-layout", "printed.pdf", "-"], { encoding: "utf8" });
}

/** @type {import("./report_actions.js").Checks} */
export const PAPER_CHECKS = {
	async "every row and column is printed, on A4 and on Letter"(page) {
		await open(page, "exchange");

		const titles = await texts(page, "th");
		const names = await eventNames(page);

		for (const format of ["A4", "Letter"]) {
			const sheets = (await printed(page, format)).split("\f");
			const words = sheets.join(" ").split(/\s+/);

			for (const title of ["Imbalance", "Slowest", "Device", ...titles.join(" ").split(" ")])
				assert.ok(words.includes(title), `${format} lacks ${title}`);
			for (let i = 1; i <= 45; i++)
				assert.ok(words.filter((word) => word === `Level_${i}`).length >= 2, `Level_${i}`);
			for (const sheet of sheets.filter((one) => /Level_\d+ +main/.test(one)))
				assert.match(sheet, /Event +Stage/);
			assert.match(sheets.join(" "), /upload .* 12\.0 GB\/s/);
			assert.doesNotMatch(sheets.join(" "), /Previous|Filtered|Zoomed/);
		}
		assert.deepEqual(await eventNames(page), names);
	},

	async "a filter, a search and a zoom are stated on paper"(page) {
		await open(page, "exchange", "#filter-events=level_4&events-stage=main&search-frames=send");
		await page.locator('.frame[title^="halo:"]').click();

		const paper = await printed(page, "A4");

		assert.match(paper, /Search frames: “send”.*Zoomed to halo.*search: 2 frames/s);
		assert.match(paper, /Stage: “main” · Filter events: “level_4”.*Filtered to 7 rows/s);
	},

	async "the timeline is printed to its end"(page) {
		await open(page, "sampled");
		await page.evaluate(`addEventListener("beforeprint", () => {
			const right = (selector) => document.querySelector(selector).getBoundingClientRect().right;

			window.ends = [right(".area"), right(".timeline svg")];
			window.lastMark = [...document.querySelectorAll('.timeline [text-anchor="middle"]')].pop().textContent;
		})`);

		const paper = await printed(page, "A4");
		const [area, picture] = await page.evaluate("window.ends");

		assert.ok(area <= picture && area > picture - 30, `${area} of ${picture}`);
		assert.match(paper, new RegExp(`^ +0 .* ${await page.evaluate("window.lastMark")}$`, "m"));
	},

	async "the flame graph is printed in its light colours, in dark mode too"(page) {
		await open(page, "solver");

		const colour = await page
			.locator('.frame[title^="spmv:"]')
			.evaluate((frame) => getComputedStyle(frame).backgroundColor.match(/\d+/g)?.map(Number));

		await page.emulateMedia({ colorScheme: "dark" });
		await printed(page, "A4");

		const pixels = execFileSync("pdftoppm", ["-r", "40", "-l", "1", "printed.pdf"]);
		const hasRunOf = (/** @type {number[]} */ rgb) =>
			pixels.includes(Buffer.from(Array(50).fill(rgb).flat()));

		assert.ok(hasRunOf(colour ?? []));
		assert.ok(pixels.filter((channel) => channel < 128).length < pixels.length / 20);
	},

	async "a long table is printed whole, with its long names and their figures level"(page) {
		await open(page, "long");

		const paper = await printed(page, "A4");

		assert.equal(paper.match(/^\W*row\d+_0+/gm)?.length, 300);
		for (let i = 0; i < 100; i++)
			assert.match(paper, new RegExp(`row${i}_0+ +${i + 1} .* ms\\n+ *0+_end$`, "m"));
		await page.evaluate('dispatchEvent(new Event("beforeprint"))');
		assert.ok((await page.locator("#events tr").count()) < 220);
	},
};
