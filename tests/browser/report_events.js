// SPDX-License-Identifier: MIT
// The report's table of events, and what it has in common with the others.
import assert from "node:assert/strict";
import { click, eventNames, eventRow, open, press, settle, text, texts, widthOf } from "./report_actions.js";

/** @type {import("./report_actions.js").Checks} */
export const EVENT_CHECKS = {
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

	async "shares count the time of events that were filtered out"(page) {
		await open(page, "filtered");
		assert.equal((await texts(page, "#events .share"))[0], "25.0%");
		assert.equal(await text(page, '.frame[title^="spmv:"] span'), "25.0%");
	},

	async "doubts are shown, and what is unavailable is not 0"(page) {
		await open(page, "ranks");
		const [crowding, doubts] = await texts(page, "#summary .warning");

		assert.match(crowding, /^Short of processors: .* 48% of the time/);
		assert.match(doubts, /^Unfinished.*1 problem/);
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

	async "numbers in names sort by their value"(page) {
		await open(page, "exchange", "#filter-events=level&events-stage=main");
		await click(page, "#events", "Event");
		assert.deepEqual(
			await eventNames(page),
			Array.from({ length: 20 }, (_, i) => `Level_${i + 1}`),
		);
	},

	async "the sort leaves a column that is hidden"(page) {
		await open(page, "exchange");

		const usual = await eventNames(page);

		await click(page, "#events", "Copy rate");
		assert.equal((await eventNames(page))[0], "upload");
		await page.getByLabel("Columns").selectOption("Messages");
		assert.deepEqual(await texts(page, "#events th[aria-sort]"), ["Self"]);
		assert.deepEqual(await eventNames(page), usual);
	},

	async "names stay in sight, and whole, in a narrow window"(page) {
		await page.setViewportSize({ width: 360, height: 700 });
		await open(page, "exchange", "#filter-events=assemble");

		const names = page.locator("#events td:first-child .name");
		const before = await names.first().boundingBox();
		const scrolled = await page.locator("#events .scroll").evaluate((box) => {
			box.scrollLeft = box.scrollWidth;
			return box.scrollLeft;
		});

		assert.ok(scrolled > 300);
		assert.deepEqual(await names.first().boundingBox(), before);
		assert.ok(await names.first().evaluate((name) => name.scrollWidth <= name.clientWidth));
		assert.match((await eventNames(page)).join(" "), /^assemble.*….*_upper assemble.*….*_lower$/);
	},

	async "time in MPI is waiting and transfer, and rates are over the time that moved the data"(page) {
		/** @param {string} name */
		async function figures(name) {
			await page.getByLabel("Filter events").fill(name);

			const row = await eventRow(page, name);

			return [row.Waiting, row.Transfer, row["MPI rate"], row["Copy rate"]].join("|");
		}

		await open(page, "exchange");
		assert.equal(await figures("MPI_Sendrecv"), "1.50 s|500 ms|4.00 GB/s|–");
		assert.equal(await figures("overlap"), "100 ms|200 ms|10.0 GB/s|–");
		assert.equal(await figures("MPI_Isend"), "0|100 ms|–|–");
		assert.equal(await figures("MPI_Wait"), "100 ms|100 ms|–|–");
		assert.equal(await figures("post"), "0|30.0 ms|–|–");
		assert.equal(await figures("upload"), "–|–|–|12.0 GB/s");
	},

	async "an event opens to its waiting, its history with axes, and its hot spots"(page) {
		await open(page, "exchange");
		assert.equal(
			await page.locator("#events td > .pace").getAttribute("aria-label"),
			"Later calls took 3.00 times as long as earlier ones",
		);
		await click(page, "#events", "halo");
		await settle(page);
		assert.match(await text(page, ".detail .facts"), /Waiting1\.50 sTransfer500 msMPI rate4\.00 GB/);
		assert.equal(
			(await texts(page, ".history .axes text")).join("|"),
			"0|2 s|4 s|6 s|8 s|0|10 ms|20 ms|30 ms|40 ms",
		);
		assert.match(await text(page, ".history rect:first-child"), /^10\.0 ms a call/);
		assert.match(await text(page, ".history rect:last-child"), /^30\.0 ms a call/);
		assert.deepEqual(await texts(page, ".own-spots li"), [
			"750 ms75.0%pack app",
			"250 ms25.0%unpack app",
		]);
		await press(page, "Enter");
		assert.equal(await page.locator(".detail").count(), 0);
	},

	async "a history lies where it did in the run, and a short event has none"(page) {
		await open(page, "exchange");

		const [spark, bars] = await Promise.all(
			["", " path"].map((part) => page.locator(`#events td > .pace${part}`).boundingBox()),
		);

		assert.equal((Number(bars?.width) / Number(spark?.width)).toFixed(1), "0.5");
		assert.equal((await eventRow(page, "post")).History, "–");
	},
};
