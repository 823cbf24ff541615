// SPDX-License-Identifier: MIT
// Uses the pages that test_scale_page.c has written.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { open, runChecks, texts } from "./report_actions.js";

/** @typedef {import("./harness.js").Page} Page */

const NAMES = "#events tbody td:first-child";

/**
 * The heights of the points of a curve, or of its ideal.
 * @param {import("playwright-core").Locator} path
 */
async function heightsOf(path) {
	const points = (await path.getAttribute("d"))?.match(/,[\d.]+/g) ?? [];

	return points.map((point) => Math.round(Number(point.slice(1))));
}

/** @param {Page} page */
async function checkCharts(page) {
	const times = page.locator('svg[aria-label="Time"]');
	const [shared, alone] = [".series0", ".series1"].map((series) => times.locator(series));
	const [one, two, four] = await heightsOf(shared.locator("path").nth(1));
	const pieces = page.locator(".stacks").last().locator("div").last().locator("i");

	assert.match((await texts(page, "#findings li")).join(), /^"alone" loses 150 ms .*serial/);
	assert.deepEqual([one, two, four], await heightsOf(shared.locator(".ideal")));
	assert.ok(two > one && Math.abs(four - two - (two - one)) <= 1, "halving is no straight line");
	assert.equal(new Set(await heightsOf(alone.locator("path").nth(1))).size, 1);
	assert.match(String(await pieces.nth(1).getAttribute("title")), /^serial: 150 ms, 37\.5%/);
	assert.ok((await texts(page, '[aria-label="Speed-up"] [text-anchor="end"]')).includes("4"));
	await page.pdf({ path: "amdahl.pdf", format: "A4" });

	const sheet = execFileSync("pdftotext", ["-layout", "-l", "1", "amdahl.pdf", "-"]).toString();

	assert.match(sheet, /^ *Time +Speed-up$.* ideal$/ms);
	assert.equal(sheet.match(/Curves/g)?.length, 1);
}

/** @param {Page} page */
async function checkAddress(page) {
	const state = async () => [await texts(page, NAMES), await texts(page, ".sizes h3")];

	await page.getByLabel("Search events").fill("a");
	await page.locator("#events select").selectOption("1 rank");
	await page.locator("#events th").getByText("Name").click();
	await page.locator("#events").getByText("MPI_Allreduce").click();
	await page.locator(".sizes h3").getByText("MPI_Allreduce").waitFor();
	assert.deepEqual(await state(), [["alone", "MPI_Allreduce", "shared"], ["MPI_Allreduce"]]);
	await page.reload();
	assert.deepEqual(await state(), [["alone", "MPI_Allreduce", "shared"], ["MPI_Allreduce"]]);
	assert.match((await texts(page, "#events tbody tr"))[1], /1 rankmissing/);
	await page.goBack();
	await page.locator(".sizes h3").getByText("(whole run)").waitFor();
}

/** @param {Page} page */
async function checkPaper(page) {
	await open(page, "markup", "#search-events=%3E1");
	assert.equal(await page.locator("img").count(), 0);
	assert.match(await page.title(), /<img src=x/);
	await page.pdf({ path: "filtered.pdf", format: "A4" });
	await page.getByLabel("Search events").fill("");
	await page.pdf({ path: "whole.pdf", format: "A4" });

	const [filtered, whole] = ["filtered.pdf", "whole.pdf"].map((path) =>
		execFileSync("pdftotext", ["-raw", path, "-"], { encoding: "utf8" }).replace(/\s/g, ""),
	);

	assert.match(filtered, /Searchevents:“>1”.*Filtered\D*11\D/);
	assert.match(whole, /Wherethetimegoes.*Speed-upAdded.*missing/);
	for (let i = 0; i < 40; i++) assert.ok(whole.includes(`alert(1)>${i}`), `event ${i}`);
}

/** @param {Page} page */
async function checkManyEvents(page) {
	await open(page, "many");
	await page.locator("#curves svg").first().waitFor();
	assert.equal(await page.locator(NAMES).count(), 15);
	await page.getByLabel("Search events").fill("e4321 ");
	assert.deepEqual(await texts(page, NAMES), ["e4321"]);
}

await runChecks("amdahl", { checkCharts, checkAddress, checkPaper, checkManyEvents });
