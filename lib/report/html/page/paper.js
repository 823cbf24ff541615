// SPDX-License-Identifier: MIT
// Printing. A browser runs no script once it has laid the page out for paper, so the page takes
// the paper's width beforehand, by the class "paper", and draws itself for that.
import { fitCharts, html } from "./dom.js";

const ROWS_IN_A_PACK = 20;
const PACKED_LINE = /.{1,40}/gsu;

/** @type {(() => void)[]} */
const paperWatchers = [];
let scrollOnScreen = 0;

export function isOnPaper() {
	return document.documentElement.classList.contains("paper");
}

/**
 * Calls a function before printing, and after.
 * @param {() => void} draw
 */
export function onPaper(draw) {
	paperWatchers.push(draw);
}

/**
 * Rows of a table that each hold many rows as lines of text. With a row for each, Chromium takes
 * minutes and gigabytes to print some ten thousand.
 * @param {string[][]} rows the text of each cell
 * @param {string[]} classes of the columns
 */
export function packedRows(rows, classes) {
	return Array.from({ length: Math.ceil(rows.length / ROWS_IN_A_PACK) }, (_, pack) => {
		const texts = classes.map(() => "");

		for (const row of rows.slice(pack * ROWS_IN_A_PACK, (pack + 1) * ROWS_IN_A_PACK)) {
			// Lines are broken here, so that the cells of a row stay level.
			const cells = row.map((text) => text.match(PACKED_LINE) ?? [""]);
			const height = Math.max(...cells.map((lines) => lines.length));

			cells.forEach((lines, i) => (texts[i] += lines.join("\n") + "\n".repeat(1 + height - lines.length)));
		}
		return html("tr", { class: "packed" }, ...texts.map((text, i) => html("td", { class: classes[i] }, text)));
	});
}

/**
 * What the controls beside a title are set to, since they are not printed.
 * @param {Element} header
 */
function settingsOf(header) {
	const settings = Array.from(header.querySelectorAll("input, select"), (control) => {
		const { value, ariaLabel, labels } = /** @type {HTMLInputElement} */ (control);

		return value.trim() && `${ariaLabel ?? labels?.[0]?.textContent}: “${value.trim()}”`;
	});

	for (const reset of header.querySelectorAll('button[aria-disabled="false"]'))
		if (reset.textContent === "Reset zoom") settings.push("Zoomed in");
	return html("p", { class: "settings" }, settings.filter(Boolean).join(" · "));
}

/** Makes the tables smaller that are still too wide. All are measured first, to lay out once. */
function shrinkTables() {
	const tables = Array.from(document.querySelectorAll("table"));
	const scales = tables.map((table) => Number(table.parentElement?.clientWidth) / table.offsetWidth);

	tables.forEach((table, i) => table.style.setProperty("--shrink", String(Math.min(1, scales[i]))));
}

/** @param {boolean} isPaper */
function setPaper(isPaper) {
	if (isPaper === isOnPaper()) return;
	if (isPaper) scrollOnScreen = scrollY;
	document.documentElement.classList.toggle("paper", isPaper);
	for (const draw of paperWatchers) draw();
	fitCharts();
	if (isPaper) {
		for (const header of document.querySelectorAll("section > header"))
			header.append(settingsOf(header));
		shrinkTables();
	} else {
		for (const settings of document.querySelectorAll(".settings")) settings.remove();
		for (const table of document.querySelectorAll("table")) table.style.removeProperty("--shrink");
		scrollTo(0, scrollOnScreen);
	}
}

addEventListener("beforeprint", () => setPaper(true));
addEventListener("afterprint", () => setPaper(false));
