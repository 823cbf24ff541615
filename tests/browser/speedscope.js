// SPDX-License-Identifier: MIT
// Usage: node speedscope.js TRACE
// Opens a trace in speedscope, and prints as JSON the times that it shows for each track.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import process from "node:process";
import { withPage } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

const VIEWER = createRequire(import.meta.url).resolve("speedscope/dist/release/index.html");

/** @type {Record<string, number>} */
const SECONDS = { s: 1, ms: 1e-3, µs: 1e-6, ns: 1e-9 };

/**
 * A cell such as "1.22ms (24%)", and how far from the truth its two decimals may be.
 * @param {string} cell
 */
function timeOf(cell) {
	const [, number, unit] = /^(\d+\.\d\d)(\S+) /.exec(cell) ?? [];

	if (!(unit in SECONDS)) throw new Error(`"${cell}" is not a time`);
	return { seconds: Number(number) * SECONDS[unit], rounding_s: SECONDS[unit] / 200 };
}

/**
 * The sandwich view's table. speedscope appends a record's arguments to its name.
 * @param {Page} page
 */
async function readRows(page) {
	const rows = await page.locator("table:not(:has(thead)) tr").all();

	return Promise.all(
		rows.map(async (row) => {
			const [total, self, name] = await row.locator("td").allTextContents();

			return { name: name.replace(/ \{".*\}$/, ""), total: timeOf(total), self: timeOf(self) };
		}),
	);
}

/** @param {Page} page */
async function readTracks(page) {
	await page.getByText("Symbol Name").waitFor();

	// The list of tracks is there only if there are several.
	const list = await page.locator("tr[title] td:nth-child(2)").allTextContents();
	const names = list.length ? list : [""];
	const tracks = [];

	for (const [i, name] of names.entries()) {
		if (i > 0) {
			await page.keyboard.press("n");
			await page.getByText(`(${i + 1}/${names.length})`).waitFor();
		}
		// The table measures itself in one frame and fills itself in the next.
		await page.evaluate("new Promise((f) => requestAnimationFrame(() => requestAnimationFrame(f)))");
		tracks.push({ name, rows: await readRows(page) });
	}
	return tracks;
}

const trace = process.argv[2];
const loader = resolve(`${trace}.js`);

writeFileSync(loader, `speedscope.loadFileFromBase64("trace.json", "${readFileSync(trace, "base64")}")`);

// Only the rows in view are in the page, so the window is tall.
const shown = await withPage(VIEWER, readTracks, {
	fragment: `localProfilePath=${encodeURIComponent(loader)}&view=sandwich`,
	width: 640,
	height: 1000,
});

process.stdout.write(`${JSON.stringify(shown)}\n`);
