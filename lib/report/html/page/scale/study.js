// SPDX-License-Identifier: MIT
// The study as prof-scale(1) describes its JSON, and the row of it that the address picks.
import { kept } from "../address.js";
import { linkWith, nameOf, readData } from "../dom.js";
import { asTime } from "../figures.js";

/** @typedef {Record<string, number | null>} Cell */
/** @typedef {{kind: string, stage: string | null, name: string | null}} Identity */
/** @typedef {Identity & {sizes: (Cell | null)[]}} StudyRow */

/**
 * @typedef {object} Size
 * @property {string} title
 * @property {number} ranks
 * @property {number} threads
 * @property {string | null} value
 * @property {number} runs
 * @property {number} baseline
 */

/**
 * @typedef {object} Study
 * @property {"strong" | "weak" | null} scaling
 * @property {string | null} by
 * @property {string | null} command
 * @property {string[]} warnings
 * @property {Size[]} sizes
 * @property {(Identity & {text: string})[]} findings
 * @property {StudyRow[]} rows the run, the stages, and then the rest by their loss
 * @property {boolean} hasStages whether there are several
 */

export const CAUSES = ["serial", "imbalance", "waiting", "transfer"];
export const LEAST_DRAWN_SHARE = 0.01;
export const PICK_KEYS = ["kind", "stage", "event"];

/** @returns {Study} */
export function readStudy() {
	/** @type {Study} */
	const study = readData("scale-data");

	return { ...study, hasStages: study.rows.filter((row) => row.kind === "stage").length > 1 };
}

/** @param {Size} size */
export function processorsOf(size) {
	return size.ranks * size.threads;
}

/**
 * A size's time over its baseline's, if it scaled perfectly.
 * @param {Study} study
 * @param {Size} size
 */
export function idealOf(study, size) {
	if (study.scaling !== "strong") return 1;
	return processorsOf(study.sizes[size.baseline]) / processorsOf(size);
}

/**
 * Whether the row's time and losses are part of no other such row's.
 * @param {Identity} row
 */
export function isPart(row) {
	return row.kind === "event" || row.kind === "outside";
}

/**
 * The parts that cause the largest shares of the run's time at some size, in that order.
 * @param {Study} study
 * @param {number} count
 */
export function largestParts({ rows }, count) {
	const shareOf = (/** @type {StudyRow} */ row) =>
		Math.max(
			...row.sizes.map((cell, i) => (cell?.caused_s ?? 0) / (rows[0].sizes[i]?.wall_s || 1)),
		);

	return rows
		.filter(isPart)
		.map((row) => ({ row, share: shareOf(row) }))
		.filter(({ share }) => share >= LEAST_DRAWN_SHARE)
		.sort((a, b) => b.share - a.share)
		.slice(0, count)
		.map(({ row }) => row);
}

/** @param {Identity} row */
export function plainTitleOf(row) {
	if (row.kind === "outside") return "(outside events)";
	return row.name ?? row.stage ?? "(whole run)";
}

/**
 * @param {Study} study
 * @param {Identity} row
 */
export function fullTitleOf(study, row) {
	return plainTitleOf(row) + (study.hasStages && isPart(row) ? ` (stage ${row.stage})` : "");
}

/** @type {import("../figures.js").Format} */
export function asLoss(seconds) {
	return seconds < 0 ? `−${asTime(-seconds)}` : asTime(seconds);
}

/**
 * The whole run, unless the address picks another row.
 * @param {Study} study
 */
export function pickedRow(study) {
	const [kind, stage, name] = PICK_KEYS.map(kept);
	const isPicked = (/** @type {StudyRow} */ row) =>
		row.kind === kind && row.stage === stage && row.name === name;

	return study.rows.find(isPicked) ?? study.rows[0];
}

/**
 * A link to a row's curves.
 * @param {Identity} row
 * @param {import("../dom.js").Child} label
 */
export function curvesLink(row, label = nameOf(plainTitleOf(row))) {
	return linkWith({ at: "curves", kind: row.kind, stage: row.stage, event: row.name }, label);
}
