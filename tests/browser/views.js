// SPDX-License-Identifier: MIT
// Usage: node views.js known|real
// Uses the reports that test_views.c has left in the working directory.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import process from "node:process";
import { click, open, press, runChecks, settle, text, texts } from "./report_actions.js";

/** @typedef {import("./harness.js").Page} Page */
/** @typedef {import("./report_actions.js").Checks} Checks */

const KERNEL = "<b>kernel</b> & co\\x0a";

/** @param {Page} page */
const heatReadout = (page) => text(page, "#heatmap .readout");

/** @param {string} name */
const heatRow = (name) => `.heat-row:has(> div > [title^="${name}"])`;

/**
 * How much of the colour for more, or below 0 for less, the top of each cell of a row has.
 * @param {Page} page
 * @param {string} name
 */
async function heats(page, name) {
	const styles = await page
		.locator(`${heatRow(name)} .heat-cells span`)
		.evaluateAll((cells) => cells.map((cell) => cell.getAttribute("style")));

	return styles.map((style) => {
		const [, side, percent] = /heat-(more|less)\) (\d+)%/.exec(style ?? "") ?? [];

		return side === "less" ? 0 - Number(percent) : Number(percent);
	});
}

/**
 * The text of the page on A4, on one line.
 * @param {Page} page
 */
async function onPaper(page) {
	const input = await page.pdf({ format: "A4" });

	return execFileSync("pdftotext", ["-layout", "-", "-"], { input })
		.toString()
		.replace(/\s+/g, " ");
}

/** @param {Page} page */
const roofCells = async (page) => (await texts(page, "#roofline td:nth-child(n+5)")).join("|");

/** @type {Checks} */
const KNOWN = {
	async "the efficiency splits the run and each stage, without MPI_Init"(page) {
		await open(page, "four");
		assert.deepEqual(await texts(page, ".uses dt"), [
			"Computing 64.4%",
			"Waiting 26.7%",
			"Transfer 8.9%",
		]);
		assert.deepEqual(await texts(page, "#efficiency tbody tr"), [
			"solve2.00 s60.0%30.0%10.0%66.7%90.0%",
			"main500 ms100.0%0.0%0.0%100.0%100.0%",
		]);

		const [bar, waiting] = await Promise.all(
			["", " .use-waiting"].map((part) =>
				page.locator(`#efficiency > .time-use${part}`).boundingBox(),
			),
		);

		assert.equal(Math.round((100 * Number(waiting?.width)) / Number(bar?.width)), 27);
	},

	async "waiting that is not known is not shown as none"(page) {
		await open(page, "unsplit");
		assert.deepEqual(await texts(page, ".uses dt"), [
			"Computing 64.4%",
			"Waiting or transfer 35.6%",
		]);
		assert.equal(await page.locator("#heatmap .use-waiting").count(), 0);
	},

	async "idle threads are parts of the bar, and device transfers have a rate"(page) {
		await open(page, "team");
		assert.deepEqual(await texts(page, ".uses dt"), [
			"Computing 50.0%",
			"Serial part 37.5%",
			"Uneven threads 12.5%",
		]);
		assert.match(await text(page, ".tiles"), /Device transfers5\.00 GB\/s500 MB in 100 ms/);
		assert.equal(await page.locator("#heatmap").count(), 0);
	},

	async "the heat map has each rank's time, and none for a rank that took no part"(page) {
		const cells = (/** @type {string} */ name) =>
			texts(page, `${heatRow(name)} .heat-cells span`);

		await open(page, "four");
		assert.deepEqual(await cells("<b>"), ["1.00 s", "1.00 s", "1.80 s", "1.00 s"]);
		assert.deepEqual(await heats(page, "<b>"), [-33, -33, 100, -33]);
		assert.deepEqual(await heats(page, "MPI_Allreduce"), [33, 33, -100, 33]);
		assert.deepEqual(await cells("write"), ["250 ms", "", "", ""]);
		assert.equal((await heats(page, "write"))[0], 31);
		assert.match(
			await text(page, "#heatmap .legend"),
			/600 ms less.*Took no part.*WaitingTransfer/,
		);
		assert.equal(await page.locator("#heatmap .name *").count(), 0);
		await page
			.locator(`${heatRow("MPI_Allreduce")} .heat-cells span`)
			.first()
			.hover();
		assert.match(
			await heatReadout(page),
			/rank 0: 1\.00 s \(on sound\).*waiting 75\.0%, transfer 25\.0%/,
		);
	},

	async "the heat map's choices survive a reload and Back"(page) {
		await open(page, "four");
		await page.getByLabel("Time to show").selectOption("Time with MPI");
		await page.getByLabel("Colour of ranks").selectOption("By time");
		await page.reload();
		assert.deepEqual(await heats(page, "(whole run)"), [100, 100, 100, 100]);
		await page.goBack();
		assert.deepEqual(await heats(page, "(whole run)"), [0, 0, 0, 0]);
		assert.equal(await page.getByLabel("Colour of ranks").inputValue(), "Against the mean");
	},

	async "one slow rank of 1,024 stands out, and the keyboard reaches it"(page) {
		await open(page, "thousand");
		assert.deepEqual(
			await heats(page, "<b>"),
			Array.from({ length: 64 }, (_, i) => (i === Math.floor(777 / 16) ? 100 : 0)),
		);
		await page.locator(".heat").press("ArrowDown");
		await press(page, "ArrowDown");
		assert.match(
			await heatReadout(page),
			/solveranks 768–783: 1\.00 s to 1\.80 s.*rank 777 \(on lame\)/,
		);
		await press(page, "Enter", ...Array(7).fill("ArrowRight"));
		await page.reload();
		assert.match(await heatReadout(page), /solverank 784: 1\.00 s outside MPI/);
		assert.match(await text(page, "#heatmap .legend"), /^Zoomed to ranks 784–799/);
		await page.locator(".heat").press("Escape");
		assert.equal((await heats(page, "<b>")).length, 64);
	},

	async "past 1,024 ranks the slow one is still named"(page) {
		await open(page, "binned");
		assert.equal((await heats(page, "<b>")).filter((heat) => heat === 100).length, 1);
		assert.match(await heatReadout(page), /longest on rank 2047 \(on lame\)/);
		assert.match(await text(page, "#heatmap .note"), /extremes of every 4 neighbours/);
		await page.locator(".heat").press("Enter");
		await press(page, "ArrowRight", "ArrowRight");
		assert.match(await heatReadout(page), /ranks 2048–2049:/);
	},

	async "a finding leads to its rank and its event, and leaves other choices alone"(page) {
		await open(page, "thousand");
		await page.getByLabel("Colour by").selectOption("Messages");
		await page.getByRole("link", { name: "Rank 777 in the heat map" }).click();
		await settle(page);
		assert.ok((await heatReadout(page)).startsWith(`${KERNEL}solverank 777: 1.80 s`));
		assert.ok(Number((await page.locator(".chosen").boundingBox())?.y) < 900);
		await page.getByRole("link", { name: `Event ${KERNEL}` }).click();
		assert.equal(await text(page, "#events .picked td:first-child .name"), KERNEL);
		assert.equal(await page.getByLabel("Colour by").inputValue(), "Messages");
	},

	async "other findings lead to what the page has of their evidence"(page) {
		await open(page, "team");
		assert.equal((await texts(page, ".evidence"))[0], "Evidence:Efficiency");
		await open(page, "spots");
		await page.locator("#findings").getByRole("link", { name: "Hot spots" }).click();
		assert.match((await texts(page, "#hotspots .picked"))[0], /grid::smooth.*outside events/);
	},

	async "the matrix has totals and rates by rank"(page) {
		await open(page, "four");
		assert.deepEqual(await texts(page, '[aria-label="Totals by rank"] tbody tr'), [
			"05.00 MB1012.00 MB/s1.00 MB1",
			"11.00 MB1400 kB/s1.00 MB1",
			"21.00 MB1400 kB/s5.00 MB101",
			"31.00 MB1400 kB/s1.00 MB1",
		]);
		assert.match(
			await text(page, "#communication"),
			/rank 0 sent 5\.00 MB.*rank 2 received 5\.00 MB/,
		);
		assert.match(
			await text(page, '[aria-label="Pairs of ranks"] tbody tr:first-child'),
			/1\.60 MB\/s$/,
		);
		await open(page, "four", "#matrix-sender=3");
		assert.match(await text(page, "#communication .readout"), /^From rank 3 to rank 0/);
	},

	async "zooms survive a reload, and are stated on paper"(page) {
		await open(page, "thousand", "#heatmap-zoom=777&matrix-colour=Messages");
		await page.locator(".matrix").press("Enter");
		await page.reload();

		const paper = await onPaper(page);

		assert.match(paper, /Zoomed to ranks 768–783/);
		assert.match(paper, /Messages, zoomed: from ranks 0–31 to ranks 0–31/);
		assert.doesNotMatch(paper, /Evidence|Arrows move in/);
		await click(page, "#communication", "Reset zoom");
		assert.match(
			await text(page, "#communication h3"),
			/^Messages from rank to rank, in blocks of 32/,
		);
	},

	async "nonsense in the address shows the whole"(page) {
		await open(
			page,
			"thousand",
			"#heatmap-zoom=-1&heatmap-rank=x&heatmap-event=y&matrix-zoom=0-0-3",
		);
		assert.match(await heatReadout(page), /^\(whole run\)ranks 768–783/);
		assert.match(await text(page, "#communication h3"), /^Bytes from rank to rank/);
	},

	async "the roofs are labelled, and each event has the one that limits it"(page) {
		await open(page, "roofs");
		assert.equal(await page.getByLabel("Peak flop rate").inputValue(), "100 Gflop/s");
		assert.deepEqual(await texts(page, ".roof-label"), [
			"memory 20 GB/s",
			"compute 100 Gflop/s",
		]);
		assert.equal(await roofCells(page), "40.0%|memory|50.0%|compute");
	},

	async "peaks are read as people type them, and kept"(page) {
		await open(page, "roofs");
		for (const typed of [
			"2500",
			"2.5e12",
			"2500000000000",
			" 2.5 T",
			"2.5tflops",
			"2.5 TF",
			"2.5 Tflop/s",
		]) {
			await page.getByLabel("Peak flop rate").fill(typed);
			assert.equal((await texts(page, ".roof-label"))[1], "compute 2.5 Tflop/s", typed);
		}
		await page.reload();
		assert.equal(await roofCells(page), "40.0%|memory|5.0%|memory");
		assert.match(await onPaper(page), /Peak flop rate: 2\.50 Tflop\/s.*compute 2\.5 Tflop\/s/);
		for (const typed of ["2,5", "-1", "0", "20 GB/s", "1e999", "<b>"]) {
			await page.getByLabel("Peak flop rate").fill(typed);
			assert.ok((await text(page, ".verdicts strong")).includes(`"${typed}", not a number`));
			assert.deepEqual(await texts(page, ".roof-label"), ["memory 20 GB/s"]);
		}
	},

	async "an impossible peak is called so, and gives no share"(page) {
		await open(page, "impossible");
		assert.match(
			await text(page, ".verdicts"),
			/100 flop\/s, which is impossible.*2\.00 MB\/s, which/,
		);
		assert.doesNotMatch(await text(page, "#roofline"), /%/);
		await page.getByLabel("Peak flop rate").fill("10");
		await page.getByLabel("Peak memory bandwidth").fill("20");
		assert.equal(await roofCells(page), "40.0%|memory|above it|compute");
		assert.match(await text(page, "#roofline .warning"), /^1 event ran faster.*used\.$/);
	},

	async "peaks stored as 100 and 20 are in Gflop/s and GB/s, as they are in the fields"(page) {
		await open(page, "plain");
		assert.match(await text(page, ".verdicts"), /100 Gflop\/s, from .* 20\.0 GB\/s, from/);
		assert.equal(await roofCells(page), "40.0%|memory|50.0%|compute");
	},

	async "the summary is one line of tiles, with the factors that the run has"(page) {
		await open(page, "team");
		assert.match(await text(page, ".tiles"), /Efficiency50\.0%thread coverage [^,]*, thread balance/);
		await page.setViewportSize({ width: 1000, height: 900 });
		assert.ok(Number((await page.locator(".tiles").boundingBox())?.height) < 150);
	},

	async "a call that did not wait has 0 for it, and not a dash"(page) {
		await open(page, "four");
		assert.equal(await text(page, '#ranks tr:has([title="MPI_Init"]) td:last-child'), "0.0%");
	},

	async "the roof that limits an event is in sight without scrolling"(page) {
		await page.setViewportSize({ width: 900, height: 900 });
		await open(page, "roofs");
		assert.ok(await page.locator("#roofline .scroll").evaluate((box) => box.scrollWidth <= box.clientWidth));
	},
};

/** @type {Checks} */
const REAL = {
	async "the parts of the time add up"(page) {
		await open(page, "cg");

		const shares = (await texts(page, ".uses dt")).map((part) => Number(/[\d.]+/.exec(part)));

		assert.equal(shares.length, 3);
		assert.equal(Math.round(shares[0] + shares[1] + shares[2]), 100);
		assert.equal((await heats(page, "matvec")).length, 2);
		assert.match(await text(page, ".tiles"), /messages, [\d.]+ .?B\/s over the run/);
	},

	async "one rank's thread cap is apart from all ranks' threads, and sums are called so"(page) {
		await open(page, "cg");
		assert.equal(await page.locator(".line.thread_cap").count(), 0);
		assert.match(
			await text(page, ".timeline .title"),
			/eventsummed over 2 ranks.*memorysummed over 2 ranks.*Thread capof one rank/s,
		);
	},

	async "the timeline is printed to its last mark"(page) {
		await open(page, "cg");
		await page.evaluate(`addEventListener("beforeprint", () => {
			window.marks = [...document.querySelectorAll('.timeline svg:first-of-type [text-anchor="middle"]')]
				.map((mark) => mark.textContent).join(" ");
		})`);

		const paper = await onPaper(page);

		assert.ok(paper.includes(await page.evaluate("window.marks")));
	},
};

await (process.argv[2] === "real" ? runChecks("cg", REAL) : runChecks("team", KNOWN));
