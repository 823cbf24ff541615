// SPDX-License-Identifier: MIT
// The report's flame graph.
import assert from "node:assert/strict";
import { cursorName, eventNames, frameNames, open, press, text, texts, widthOf } from "./report_actions.js";

/** @typedef {import("./harness.js").Page} Page */

/**
 * Of each text in a frame, as WCAG defines it. A canvas turns any CSS colour into its channels.
 * @param {Page} page
 */
function frameContrasts(page) {
	return page.locator(".frame:not(.bundle) > *").evaluateAll((labels) => {
		const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

		/** @param {string} colour */
		function luminance(colour) {
			if (!canvas) throw new Error("there is no canvas");
			canvas.fillStyle = colour;
			canvas.fillRect(0, 0, 1, 1);

			const [r, g, b] = Array.from(canvas.getImageData(0, 0, 1, 1).data, (c) =>
				c <= 10 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4,
			);

			return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
		}

		return labels.map((label) => {
			const [ink, ground] = [label, label.parentElement ?? label].map((e) => getComputedStyle(e));
			const ratio = luminance(ink.color) / luminance(ground.backgroundColor);

			if (ink.opacity !== "1" || ground.opacity !== "1") throw new Error("a frame is translucent");
			return Math.max(ratio, 1 / ratio);
		});
	});
}

/** @type {import("./report_actions.js").Checks} */
export const FLAME_CHECKS = {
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

	async "a space around a search does not count"(page) {
		await open(page, "solver");
		await page.getByLabel("Search frames").fill(" spmv ");
		await page.getByLabel("Filter events").fill("spmv ");
		assert.deepEqual(await texts(page, ".match bdi"), ["spmv"]);
		assert.deepEqual(await eventNames(page), ["spmv"]);
	},

	async "a frame too narrow for its name shows both ends"(page) {
		await open(page, "exchange");

		const frame = page.locator('.frame[title*="_upper:"]');
		const label = frame.locator("bdi");
		const [box, end] = [await frame.boundingBox(), await label.boundingBox()];

		assert.match(String(await label.textContent()), /^assemble_0+…0*_upper$/);
		assert.ok(await label.evaluate((part) => part.scrollWidth <= part.clientWidth));
		assert.ok(Number(end?.width) > Number(box?.width) - 24);
	},

	async "all text of all frames has a contrast of 4.5, above a zoom too"(page) {
		for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
			await page.emulateMedia({ colorScheme });
			await open(page, "exchange");

			const contrasts = await frameContrasts(page);

			await page.locator('.frame[title^="MPI_Sendrecv:"]').click();
			assert.equal(await page.locator(".above").count(), 3);
			contrasts.push(...(await frameContrasts(page)));
			await page.getByLabel("Search frames").fill("halo");
			contrasts.push(...(await frameContrasts(page)));
			assert.ok(Math.min(...contrasts) >= 4.5, `${colorScheme}: ${Math.min(...contrasts)}`);
		}
	},

	async "the program's hot spots come before what MPI does while it waits"(page) {
		await open(page, "exchange");
		assert.deepEqual(await texts(page, "#hotspots :is(td:first-child, h3)"), [
			"pack",
			"unpack",
			"Inside MPI calls",
			"poll",
		]);
	},
};
