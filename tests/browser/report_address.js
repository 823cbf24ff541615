// SPDX-License-Identifier: MIT
// The report's state, which its address holds.
import assert from "node:assert/strict";
import { click, open, settle, text, texts } from "./report_actions.js";

/** @typedef {import("./harness.js").Page} Page */

/**
 * All that a reader sees of the state.
 * @param {Page} page
 */
function stateOf(page) {
	const parts = ".frame, .tally, th[aria-sort], td:first-child .name, .pager span, input, select";

	return page
		.locator(parts)
		.evaluateAll((all) => all.map((part) => ("value" in part ? part.value : part.textContent)).join("|"));
}

/**
 * Whether it is just below the bar of links, or in sight at the end of the page.
 * @param {Page} page
 * @param {string} selector
 */
function isNearTop(page, selector) {
	return page
		.locator(selector)
		.first()
		.evaluate((element) => {
			const { top } = element.getBoundingClientRect();
			const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;

			return top > 40 && top < (isAtEnd ? innerHeight : 200);
		});
}

/** @type {import("./report_actions.js").Checks} */
export const ADDRESS_CHECKS = {
	async "each step survives Back, Forward, a reload and being sent"(page) {
		const steps = [
			() => page.locator('.frame[title^="halo:"]').click(),
			() => page.getByLabel("Search frames").pressSequentially("send"),
			() => page.getByLabel("Stage", { exact: true }).selectOption("main"),
			() => page.getByLabel("Filter events").pressSequentially("lev"),
			() => page.getByLabel("Columns").selectOption("Messages"),
			() => click(page, "#events", "Event"),
			() => click(page, "#events", "Next"),
			() => click(page, "#events", "Level_25"),
			() => click(page, '[aria-label="Hot spots"]', "Function"),
		];

		await open(page, "exchange");

		const states = [await stateOf(page)];

		for (const step of steps) {
			await step();
			states.push(await stateOf(page));
		}
		assert.equal(new Set(states).size, states.length);
		for (const state of states.slice(0, -1).reverse()) {
			await page.goBack();
			assert.equal(await stateOf(page), state);
		}
		for (const state of states.slice(1)) {
			await page.goForward();
			assert.equal(await stateOf(page), state);
		}
		await page.reload();
		assert.equal(await stateOf(page), states.at(-1));
		await open(page, "exchange", await page.evaluate("location.hash"));
		assert.equal(await stateOf(page), states.at(-1));
		assert.equal(await text(page, ".detail h3"), "Level_25");
		assert.ok(await isNearTop(page, ".picked"));
	},

	async "a zoom into a bundle of frames survives a reload"(page) {
		await open(page, "exchange");
		await page.locator('.bundle[title^="45 frames"]').click();

		const state = await stateOf(page);

		await page.reload();
		assert.equal(await page.locator('.frame[title^="Level_"]').count(), 45);
		assert.equal(await stateOf(page), state);
	},

	async "a filter goes back to the first page"(page) {
		await open(page, "exchange", "#events-page=2");
		assert.match(await text(page, "#events .pager span"), /^21–40 /);
		await page.getByLabel("Filter events").fill("level");
		assert.equal(await text(page, "#events .pager span"), "1–20 of 46");
	},

	async "nonsense in the address is harmless"(page) {
		const keys = "at zoom stage event events-sort events-page events-stage events-columns".split(" ");

		await open(page, "exchange");

		const usual = await stateOf(page);

		for (const value of ["", "-1", "NaN", "__proto__", "%", "0.5", "0-99999", "<img src=x>"]) {
			await page.goto(`${page.url().split("#")[0]}#${keys.map((key) => `${key}=${value}`).join("&")}`);
			assert.equal(await stateOf(page), usual, value);
		}
		await open(page, "exchange", "#events-page=999&zoom=3-2&&==");
		assert.match(await text(page, "#events .pager span"), /^41–/);
	},

	async "links scroll to a section, plain anchors too, and leave the state alone"(page) {
		const link = page.getByRole("link", { name: "Hot spots" });

		await open(page, "exchange", "#events");
		assert.ok(await isNearTop(page, "#events"));
		await click(page, "#events", "Next");
		for (let i = 0; i < 2; i++) {
			await page.evaluate("scrollTo(0, 0)");
			await link.click();
			await settle(page);
			assert.ok(await isNearTop(page, "#hotspots"));
		}
		assert.match(await text(page, "#events .pager span"), /^21–40 /);
		await page.evaluate("scrollTo(0, 200)");
		await settle(page);
		await page.reload();
		await settle(page);
		assert.equal(await page.evaluate("scrollY"), 200);
	},

	async "a link opens an event on any page of its table, even if a filter hid it"(page) {
		await open(page, "exchange", "#at=events&stage=main&event=Level_10");
		assert.equal(await text(page, ".detail h3"), "Level_10");
		assert.match(await text(page, "#events .pager span"), /^41–/);
		assert.ok(await isNearTop(page, ".picked"));
		await page.getByLabel("Filter events").fill("halo");
		await page.goto(`${page.url()}&stage=setup&event=Level_10`);
		await settle(page);
		assert.equal((await texts(page, ".picked td"))[1], "setup");
		assert.equal(await page.getByLabel("Filter events").inputValue(), "");
	},

	async "a link marks an event's hot spots, or its row of the ranks"(page) {
		await open(page, "exchange", "#at=hotspots&stage=main&event=halo");
		assert.deepEqual(await texts(page, "#hotspots .picked td:first-child"), ["pack", "unpack"]);
		assert.ok(await isNearTop(page, "#hotspots .picked"));
		await open(page, "exchange", "#at=ranks&stage=main&event=Level_30");
		assert.deepEqual(await texts(page, "#ranks .picked td:first-child"), ["Level_30"]);
		assert.ok(await isNearTop(page, "#ranks .picked"));
	},

	async "the keyboard goes on from where a link led"(page) {
		await open(page, "exchange");
		await page.locator("nav").getByText("Events").press("Enter");
		await settle(page);
		await page.keyboard.press("Tab");
		assert.equal(await page.locator("#events select:focus").count(), 1);
	},
};
