// SPDX-License-Identifier: MIT
// Usage: node report.js
// Uses the HTML reports that test_html.c has left in the working directory, all in one browser.
// Prints as JSON the checks that failed, and how long the largest report took to show.
import assert from "node:assert/strict";
import { performance } from "node:perf_hooks";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { withPage } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

/** @type {{failures: string[], load_ms?: number}} */
const result = { failures: [] };

/**
 * @param {Page} page
 * @param {string} selector
 */
const texts = (page, selector) => page.locator(selector).allTextContents();

/**
 * @param {Page} page
 * @param {string} selector
 */
const text = async (page, selector) => (await texts(page, selector)).join("\n");

/** @param {Page} page */
const eventNames = (page) => texts(page, "#events td:first-child .name");

/** @param {Page} page */
const cursorName = (page) => text(page, "#cursor bdi");

/** @param {Page} page */
const frameNames = (page) => texts(page, ".frame:not(.above) bdi");

/**
 * @param {Page} page
 * @param {string[]} keys
 */
async function press(page, ...keys) {
	for (const key of keys) await page.keyboard.press(key);
}

/**
 * Charts measure themselves in one frame and draw in the next.
 * @param {Page} page
 */
async function settle(page) {
	await page.evaluate(
		"new Promise((f) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(f))))",
	);
}

/**
 * @param {Page} page
 * @param {string} name
 */
async function open(page, name) {
	await page.goto(pathToFileURL(`${name}.html`).href);
	await settle(page);
}

/**
 * A frame's part of the graph's width, in percent.
 * @param {Page} page
 * @param {string} name
 */
async function widthOf(page, name) {
	const frame = await page.locator(`.frame[title^="${name}:"]`).boundingBox();
	const graph = await page.locator(".flame").boundingBox();

	return Math.round((100 * Number(frame?.width)) / Number(graph?.width));
}

/** @type {Record<string, (page: Page) => Promise<void>>} */
const CHECKS = {
	async "the summary states the run"(page) {
		await open(page, "solver");
		assert.match(
			await text(page, ".tiles"),
			/Elapsed2\.00 s.*Work2\.00 Gflop\/s4\.00 Gflop in all/,
		);
		assert.deepEqual(await texts(page, "h2"), [
			"Flame graph",
			"Stages",
			"Events",
			"Roofline",
			"Run",
		]);
	},

	async "a click zooms the flame graph"(page) {
		await open(page, "solver");
		assert.equal(await widthOf(page, "spmv"), 50);
		await page.locator('.frame[title^="cg:"]').click();
		assert.deepEqual(await frameNames(page), ["cg", "spmv", "dot"]);
		assert.equal(await widthOf(page, "spmv"), 67);
		await page.getByRole("button", { name: "Reset zoom" }).click();
		assert.equal(await widthOf(page, "spmv"), 50);
	},

	async "the keyboard alone moves, zooms, searches and sorts"(page) {
		await open(page, "solver");
		await press(page, ...Array((await page.locator("nav a").count()) + 3).fill("Tab"));
		await press(page, "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "Enter");
		assert.deepEqual(await frameNames(page), ["dot"]);
		assert.match(
			await text(page, "#flame .readout"),
			/^dot200 ms · 10\.0% of all .* 2,000 calls/,
		);
		await press(page, "Backspace");
		assert.equal(await cursorName(page), "cg");
		await press(page, "Escape", "/", "S", "P", "Enter");
		assert.equal(await cursorName(page), "spmv");
		assert.deepEqual(await texts(page, ".match bdi"), ["spmv"]);
		assert.equal(await text(page, ".tally"), "1 frame, 50.0% of all");
		await page
			.locator("#events")
			.getByRole("button", { name: "Calls", exact: true })
			.press("Enter");
		assert.deepEqual((await eventNames(page)).slice(0, 2), ["dot", "spmv"]);
		await press(page, "Space");
		assert.deepEqual((await eventNames(page)).slice(-2), ["spmv", "dot"]);
	},

	async "events are filtered, and open to show all their figures"(page) {
		await open(page, "solver");
		await page.getByLabel("Stage", { exact: true }).selectOption("solve");
		assert.deepEqual(await eventNames(page), ["spmv", "cg", "dot"]);
		await page.getByLabel("Filter events").fill("spmv");
		assert.deepEqual(await texts(page, "#events td"), [
			"spmv",
			"solve",
			"1,000",
			"1.00 s",
			"1.00 s",
			"50.0%",
			"1.00 ms",
			"3.00 Gflop/s",
			"24.0 GB/s",
		]);
		await page.getByRole("button", { name: "spmv" }).click();
		assert.match(
			await text(page, ".detail"),
			/bytes24\.0 GB.*1,000 calls of 524 µs to 1\.05 ms/,
		);
	},

	async "the roofline has the roofs that are given"(page) {
		await open(page, "solver");
		assert.deepEqual(await texts(page, "#roofline td"), [
			"spmv",
			"solve",
			"1.00 s",
			"0.125",
			"3.00 Gflop/s",
			"50.0%",
		]);
		assert.equal(await page.locator(".roof").count(), 1);
		assert.match(
			await text(page, "#roofline .note"),
			/peak_flops is "fast", not a number.*48\.0 GB\/s/,
		);
	},

	async "a parallel kernel ranks below a serial part that takes longer"(page) {
		await open(page, "team");
		assert.equal(await widthOf(page, "serial_io"), 56);
		assert.equal(await widthOf(page, "solve"), 44);
		assert.equal(await widthOf(page, "kernel"), 44);
		assert.deepEqual(await eventNames(page), ["serial_io", "kernel", "solve"]);
		assert.equal(
			(await texts(page, "#events tbody tr:nth-child(2) td:not(:first-child)")).join("|"),
			"40|700 ms|400 ms|400 ms|44.4%|2.29|17.5 ms|10.0 Gflop/s",
		);
	},

	async "rates go by wall time, or by the longest thread where none was stored"(page) {
		await open(page, "steps");
		assert.equal(await text(page, "#roofline td:last-child"), "<2.00 Gflop/s");
		assert.match(await text(page, "#events .legend"), /bounded.*lower bound/);
		await open(page, "stored");
		assert.equal(await text(page, "#roofline td:last-child"), "20.0 Gflop/s");
	},

	async "shares count the time of events that were filtered out"(page) {
		await open(page, "filtered");
		assert.equal((await texts(page, "#events .share"))[0], "25.0%");
		assert.equal(await text(page, '.frame[title^="spmv:"] span'), "25.0%");
	},

	async "the page follows dark mode and fits a narrow window"(page) {
		const ground = () =>
			page.evaluate("getComputedStyle(document.documentElement).backgroundColor");

		await open(page, "ranks");

		const light = await ground();

		await page.emulateMedia({ colorScheme: "dark" });
		assert.notEqual(await ground(), light);
		await page.setViewportSize({ width: 360, height: 700 });
		await settle(page);
		assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
		await page.setViewportSize({ width: 1280, height: 900 });
	},

	async "doubts are shown, and what is unavailable is not 0"(page) {
		await open(page, "ranks");
		assert.match(await text(page, ".warning"), /^Unfinished.*1 problem/);
		assert.match(await text(page, "#problems"), /unfinished.*still running/);
		assert.deepEqual(await texts(page, "#events td .badge"), [
			"estimated",
			"open",
			"misused",
			"torn",
		]);
		await page.getByLabel("Columns").selectOption("Counters");
		assert.equal(await text(page, "#events td:last-child"), "unavailable");
	},

	async "thousands of ranks have a spread and a matrix that zooms"(page) {
		await open(page, "ranks");
		assert.deepEqual(await texts(page, "#ranks tbody tr:first-child td:not(:first-child)"), [
			"4,096",
			"500 ms",
			"1.00 s",
			"2.00 s",
			"",
			"2.00",
			"77",
			"0.0%",
			"–",
		]);
		assert.match(await text(page, ".tiles"), /Efficiency50\.0%load balance 50\.0%/);
		assert.match(await text(page, "#ranks figcaption"), /2\.00 s on rank 77 or its 3 neighbours/);
		assert.match(await text(page, "#communication"), /Not shown: 7 B in 3 messages/);
		assert.match(
			await text(page, "#communication .readout"),
			/^From ranks 2944–3071 to ranks 0–127: 5\.00 GB/,
		);
		await page.locator(".matrix").press("Enter");
		await press(page, "Enter");
		assert.equal(
			await text(page, "#communication .readout"),
			"From rank 3001 to rank 18: 5.00 GB in 2 messages",
		);
		await press(page, "ArrowLeft");
		assert.equal(
			await text(page, "#communication .readout"),
			"From rank 3001 to rank 17: none listed",
		);
	},

	async "a sampled run has a concurrency chart"(page) {
		await open(page, "sampled");
		assert.match(await text(page, "#concurrency .legend"), /wait.*Resident memory/s);
		assert.ok(Number((await page.locator(".area").first().boundingBox())?.width) > 100);
		await page.locator(".timeline").press("ArrowRight");
		assert.match(await text(page, "#concurrency .readout"), /^Means over \d/);
	},

	async "hostile names stay text"(page) {
		const markup = "</script><!--<script><img src=x onerror=alert(1)>";

		await open(page, "hostile");
		assert.equal(await page.title(), `Profile of ${markup}`);
		assert.equal(await page.locator("img, main script, .name *").count(), 0);
		assert.ok((await text(page, "#findings li")).startsWith(`"${markup.slice(0, 20)}`));
		assert.ok((await frameNames(page)).includes(markup));

		const names = await eventNames(page);

		await page.locator("#events").getByRole("button", { name: "Next" }).click();
		names.push(...(await eventNames(page)));
		for (const name of [
			markup,
			"<b>&amp;</b>",
			"two\\x0alines",
			"\\xe2\\x80\\xaetxet\\xe2\\x80\\xac",
			"bad\\xff",
			"bad\\xfe",
			"行列積",
			'""',
		])
			assert.ok(names.includes(name), `${name} is not among ${names}`);
	},

	async "hot spots are frames and rows, with a share only from enough samples"(page) {
		await open(page, "spots");
		assert.deepEqual(await texts(page, ".frame.sampled bdi"), [
			"grid::smooth(int)",
			"(not running, or in the kernel)",
			"libblas.so",
			"dot",
		]);
		await page.getByLabel("Search frames").fill("smooth");
		await press(page, "Enter");
		assert.match(await text(page, "#flame .readout"), /~37\.5% of all.*300 samples.*grid\.cpp:12/);

		const rows = await texts(page, "#hotspots tbody tr");

		assert.match(rows[0], /grid::smooth.*outside events.*50\.0%.*grid\.cpp:12/);
		assert.doesNotMatch(rows[4], /%/);
	},

	async "an empty profile has no sections"(page) {
		await open(page, "empty");
		assert.deepEqual(await texts(page, "h2"), []);
		assert.match(await text(page, "main"), /No event was recorded/);
	},

	async "10,000 events can be sorted, searched and reached"(page) {
		const start = performance.now();

		await open(page, "many");
		result.load_ms = Math.round(performance.now() - start);
		assert.equal(await text(page, "#events .pager span"), "1–20 of 10,000");
		await page.locator("#events").getByRole("button", { name: "Self" }).click();
		assert.equal((await eventNames(page))[0], "e0");
		await page.locator(".bundle").first().click();
		await page.locator(".bundle").first().click();
		await page.locator('.frame[title^="e9999:"]').waitFor();
		await page.getByLabel("Search frames").fill("e4321");
		await press(page, "Enter");
		assert.equal(await cursorName(page), "e4321");
		await page.getByLabel("Search frames").fill("e1999");
		await press(page, "Enter");
		assert.equal(await page.locator("#cursor").getAttribute("aria-level"), "2002");
	},
};

await withPage("empty.html", async (page) => {
	page.setDefaultTimeout(20000);
	for (const [name, check] of Object.entries(CHECKS))
		await check(page).catch((error) => result.failures.push(`${name}: ${error.message}`));
});
process.stdout.write(`${JSON.stringify(result)}\n`);
