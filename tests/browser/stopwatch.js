// SPDX-License-Identifier: MIT
// Usage: node stopwatch.js PAGE
// For bench/page.c: how long its report takes to show, and to answer what a reader does.
import process from "node:process";
import { withPage } from "./harness.js";
import { settle } from "./report_actions.js";

/** @typedef {import("./harness.js").Page} Page */

const REPEATS = 5;

/** @type {Record<string, (page: Page, turn: number) => Promise<unknown>>} */
const ACTIONS = {
	"show the page": (page) => page.reload(),
	"move in the heat map": (page) => page.locator(".heat").press("ArrowDown"),
	"zoom the heat map in or out": (page, turn) =>
		page.locator(".heat").press(turn % 2 ? "Escape" : "Enter"),
	"recolour the heat map": (page, turn) =>
		page.getByLabel("Colour of ranks").selectOption({ index: 1 - (turn % 2) }),
	"zoom the matrix in or out": (page, turn) =>
		page.locator(".matrix").press(turn % 2 ? "Escape" : "Enter"),
	"type a peak": (page, turn) => page.getByLabel("Peak flop rate").fill(`${turn + 1} P`),
	"filter the events": (page, turn) =>
		page.getByLabel("Filter events").fill(`kernel ${turn + 1}`),
};

await withPage(process.argv[2], async (page) => {
	const session = await page.context().newCDPSession(page);

	// The processor time of the page's main thread, which other programs hardly change.
	async function busy_ms() {
		const { metrics } = await session.send("Performance.getMetrics");

		return 1e3 * Number(metrics.find(({ name }) => name === "ThreadTime")?.value);
	}

	await session.send("Performance.enable");
	for (const [name, act] of Object.entries(ACTIONS)) {
		const times = [];

		for (let turn = 0; turn < REPEATS; turn++) {
			const start = await busy_ms();

			await act(page, turn);
			await settle(page);
			times.push((await busy_ms()) - start);
		}
		times.sort((a, b) => a - b);
		process.stdout.write(
			`  ${name.padEnd(28)} ${times[REPEATS >> 1].toFixed(0).padStart(5)} ms\n`,
		);
	}
});
