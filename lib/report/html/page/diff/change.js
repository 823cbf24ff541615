// SPDX-License-Identifier: MIT
// What prof diff puts in its page, and a change as text and as a colour.
import { readData } from "../dom.js";
import { asNumber, asTime } from "../figures.js";

/**
 * A row or a frame. prof-diff(1) describes the keys.
 * @typedef {object} Change
 * @property {"run" | "stage" | "event" | "device" | "sampled"} kind
 * @property {string | null} name
 * @property {"same" | "slower" | "faster" | "new" | "gone" | "unclear"} verdict
 * @property {number | null} old_s
 * @property {number | null} new_s
 * @property {number | null} change
 * @property {number | null} noise
 * @property {string[]} flags
 */

/**
 * @typedef {object} RowOnly
 * @property {string | null} stage
 * @property {boolean} fails
 * @property {number | null} pace_change
 * @property {number | null} old_calls
 * @property {number | null} new_calls
 * @property {Record<string, {old: number | null, new: number | null}>} changed_counts
 */

/** @typedef {Change & RowOnly} ChangedRow */

/**
 * Its parent comes before it. Its own time is that of the side where this is longer.
 * @typedef {Change & {name: string, parent?: number, own_s: number}} ChangedFrame
 */

/**
 * @typedef {object} Comparison
 * @property {boolean} sizes_differ
 * @property {{failures: number} | null} gate
 * @property {string[]} warnings
 * @property {ChangedRow[]} rows the whole run, and then the most important first
 * @property {ChangedFrame[]} frames the whole run first
 * @property {string} headline
 * @property {string} basis
 * @property {string} oldCommand
 * @property {string} newCommand
 */

/** The ratios of the longer time to the shorter from which a colour is one shade deeper. */
export const SHADE_RATIOS = [1.2, 2];

/** @returns {Comparison} */
export function readComparison() {
	return { ...readData("diff-data"), ...readData("view-data") };
}

/** @param {Change} row */
export function secondsGained({ old_s: old, new_s: now }) {
	return (now ?? 0) - (old ?? 0);
}

/** @param {Change} row */
export function verdictOf({ verdict }) {
	return verdict === "same" ? "no clear change" : verdict;
}

/** @type {import("../figures.js").Format} */
export function asChange(change) {
	if (change >= 10) return `×${asNumber(change + 1)}`;
	return `${change < 0 ? "−" : "+"}${Math.abs(100 * change).toFixed(1)}%`;
}

/** @type {import("../figures.js").Format} */
export function asTimeChange(seconds) {
	return (seconds < 0 ? "−" : seconds > 0 ? "+" : "") + asTime(Math.abs(seconds));
}

/**
 * The name of a colour in diff.css.
 * @param {Change} row
 */
export function shadeOf({ verdict, old_s: old, new_s: now }) {
	if (verdict === "new" || verdict === "gone") return verdict;
	if (verdict !== "slower" && verdict !== "faster") return "same";

	const ratio = Math.max(Number(old), Number(now)) / Math.min(Number(old), Number(now));

	return verdict + SHADE_RATIOS.filter((least) => ratio >= least).length;
}
