// SPDX-License-Identifier: MIT
// Uses the pages that test_scale_page.c has written.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { withPage } from "./harness.js";

/** @typedef {import("./harness.js").Page} Page */

const NAMES = "#events tbody td:first-child";

/**
 * @param {Page} page
 * @param {string} selector
 */
function textsOf(page, selector) {
	return page.locator(selector).allTextContents();
}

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

	assert.match((await textsOf(page, "#findings li")).join(), /^"alone" loses 150 ms .*serial/);
	assert.deepEqual([one, two, four], await heightsOf(shared.locator(".ideal")));
	assert.ok(two > one && Math.abs(four - two - (two - one)) <= 1, "halving is no straight line");
	assert.equal(new Set(await heightsOf(alone.locator("path").nth(1))).size, 1);
	assert.match(String(await pieces.nth(1).getAttribute("title")), /^serial: 150 ms, 37\.5%/);
}

/** @param {Page} page */
async function checkAddress(page) {
	const state = async () => [await textsOf(page, NAMES), await textsOf(page, ".sizes h3")];

	await page.getByLabel("Search events").fill("a");
	await page.locator("#events select").selectOption("1 rank");
	await page.locator("#events th").getByText("Name").click();
	await page.locator("#events").getByText("MPI_Allreduce").click();
	await page.locator(".sizes h3").getByText("MPI_Allreduce").waitFor();
	assert.deepEqual(await state(), [["alone", "MPI_Allreduce", "shared"], ["MPI_Allreduce"]]);
	await page.reload();
	assert.deepEqual(await state(), [["alone", "MPI_Allreduce", "shared"], ["MPI_Allreduce"]]);
	assert.match((await textsOf(page, "#events tbody tr"))[1], /1 rankmissing/);
	await page.goBack();
	await page.locator(".sizes h3").getByText("(whole run)").waitFor();
}

/** @param {Page} page */
async function checkPaper(page) {
	await page.goto(`${pathToFileURL("markup.html")}#search-events=%3E1`);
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
async function timeManyEvents(page) {
	const start = Date.now();

	await page.goto(pathToFileURL("many.html").href);
	await page.locator("#curves svg").first().waitFor();

	const ms = Date.now() - start;

	assert.equal(await page.locator(NAMES).count(), 15);
	await page.getByLabel("Search events").fill("e4321 ");
	assert.deepEqual(await textsOf(page, NAMES), ["e4321"]);
	return ms;
}

const result = await withPage("amdahl.html", async (page) => {
	await checkCharts(page);
	await checkAddress(page);
	await checkPaper(page);
	return { load_ms: await timeManyEvents(page) };
});

process.stdout.write(JSON.stringify(result));
