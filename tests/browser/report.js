// SPDX-License-Identifier: MIT
// Usage: node report.js
// Uses the HTML reports that test_html.c has left in the working directory, all in one browser.
import assert from "node:assert/strict";
import {
	cursorName,
	eventNames,
	frameNames,
	open,
	press,
	runChecks,
	settle,
	text,
	texts,
} from "./report_actions.js";
import { ADDRESS_CHECKS } from "./report_address.js";
import { EVENT_CHECKS } from "./report_events.js";
import { FLAME_CHECKS } from "./report_flame.js";
import { PAPER_CHECKS } from "./report_paper.js";

/** @type {import("./report_actions.js").Checks} */
const CHECKS = {
	...FLAME_CHECKS,
	...EVENT_CHECKS,
	...ADDRESS_CHECKS,
	...PAPER_CHECKS,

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

	async "rates go by wall time, or by the longest thread where none was stored"(page) {
		await open(page, "steps");
		assert.equal(await text(page, "#roofline td:last-child"), "<2.00 Gflop/s");
		assert.match(await text(page, "#events .legend"), /bounded.*lower bound/);
		await open(page, "stored");
		assert.equal(await text(page, "#roofline td:last-child"), "20.0 Gflop/s");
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

	async "an empty profile has no sections"(page) {
		await open(page, "empty");
		assert.deepEqual(await texts(page, "h2"), []);
		assert.match(await text(page, "main"), /No event was recorded/);
	},

	async "10,000 events can be sorted, searched and reached"(page) {
		await open(page, "many");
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

await runChecks("empty", CHECKS);
