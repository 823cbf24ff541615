// SPDX-License-Identifier: MIT
// Headless Chromium for the tests. It opens files, and nothing on any network.
import { accessSync, constants } from "node:fs";
import { delimiter, resolve } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

/** This list replaces Playwright's, so it has the features that use the network too. */
const UNWANTED_FEATURES = [
	"AimEnabled",
	"MediaRouter",
	"NetworkTimeServiceQuerying",
	"OptimizationHints",
	"PreconnectToSearch",
	// These take a quarter of the tests' time.
	"PaintHolding",
	"RenderDocument",
	"SpareRendererForSitePerProcess",
	"WebUIOmniboxAimPopup",
	"WebUIOmniboxPopup",
];

const FLAGS = [
	`--disable-features=${UNWANTED_FEATURES}`,
	"--disable-gpu",
	"--disable-quic",
	"--no-first-run",
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-sync",
	"--host-resolver-rules=MAP * ~NOTFOUND",
];

/** @param {string} path */
function isProgram(path) {
	try {
		accessSync(path, constants.X_OK);
		return true;
	} catch {
		return false;
	}
}

function findChromium() {
	const folders = (process.env.PATH ?? "").split(delimiter);
	const path = folders.map((folder) => resolve(folder, "chromium")).find(isProgram);

	if (!path) throw new Error("there is no chromium on PATH");
	return path;
}

/**
 * Rejects at the page's first fault: an exception, an error on the console, a dialog, or a
 * request for anything but a file.
 * @param {Page} page
 * @returns {Promise<never>}
 */
function firstFault(page) {
	return new Promise((_, reject) => {
		page.on("pageerror", reject);
		page.on("dialog", (dialog) => reject(new Error(`dialog: ${dialog.message()}`)));
		page.on("console", (message) => {
			if (message.type() === "error") reject(new Error(`console: ${message.text()}`));
		});
		page.on("request", (request) => {
			if (!/^(file|data|blob):/.test(request.url()))
				reject(new Error(`request: ${request.url()}`));
		});
	});
}

/**
 * Opens a file in a new browser, and gives what the visitor makes of the page.
 * @template T
 * @param {string} path
 * @param {(page: Page) => Promise<T>} visit
 * @param {{fragment?: string, width?: number, height?: number}} [options]
 * @returns {Promise<T>}
 */
export async function withPage(path, visit, { fragment = "", width = 1280, height = 900 } = {}) {
	const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
	const url = pathToFileURL(path);

	url.hash = fragment;
	try {
		const page = await browser.newPage({ viewport: { width, height }, offline: true });

		return await Promise.race([firstFault(page), page.goto(url.href).then(() => visit(page))]);
	} finally {
		await browser.close();
	}
}
