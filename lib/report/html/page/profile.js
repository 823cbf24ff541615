// SPDX-License-Identifier: MIT
// The profile, as prof-profile(5) describes its JSON.

/**
 * A stage, event or path. Its metrics go by their keys, so that a new one needs no change here.
 * @typedef {{name: string, flags: string[]} & Record<string, any>} Row
 * @typedef {{kind: string, name: string | null, mean: number | null, peak: number, bins: (number | null)[][]}} Track
 * @typedef {{samples: number, bin_s: number, first_s: number, last_s: number, tracks: Track[]}} Series
 * @typedef {{from: number, to: number, messages: number, bytes: number}} Peer
 * @typedef {object} Profile
 * @property {boolean} [unfinished]
 * @property {number} ranks
 * @property {number} threads
 * @property {number} elapsed_s
 * @property {number} paused_s
 * @property {number} overhead_s
 * @property {Record<string, number>} totals
 * @property {{id: string, series?: Series}[]} runs
 * @property {{key: string, value: string}[]} metadata
 * @property {string[]} counters
 * @property {Row[]} stages
 * @property {Row[]} events
 * @property {Row[]} tree
 * @property {Peer[]} peers
 * @property {number[][]} message_sizes
 * @property {{name: string, bytes: number}[]} peaks
 * @property {{kind: string, name: string, count: number, message: string}[]} problems
 */

const TEXT_KEYS = ["name", "stage", "class", "key", "value", "kind", "message"];
const CONTROLS = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\ufffe\uffff]|\ufe0e|\ufe0f/gu;

/** @param {number} byte */
function escapeByte(byte) {
	return byte >= 0x20 && byte < 0x7f
		? String.fromCharCode(byte)
		: `\\x${byte.toString(16).padStart(2, "0")}`;
}

/**
 * Spells out what would be invisible, or would reorder the text around it.
 * @param {string} text
 */
export function printable(text) {
	return text.replace(CONTROLS, (control) =>
		Array.from(new TextEncoder().encode(control), escapeByte).join(""),
	);
}

/** @param {Record<string, any>} record */
function makePrintable(record) {
	for (const key of TEXT_KEYS) {
		/** @type {string | undefined} */
		const hex = record[`${key}_hex`];

		if (hex) record[key] = hex.replace(/../g, (digits) => escapeByte(parseInt(digits, 16)));
		else if (typeof record[key] === "string") record[key] = printable(record[key]);
	}
}

/** @param {string} id */
export function readData(id) {
	return JSON.parse(document.getElementById(id)?.textContent ?? "");
}

/** Each event and path gets `home`, the row of its stage. */
export function readProfile() {
	/** @type {Profile} */
	const profile = readData("profile-data");
	const stages = new Map(
		profile.stages.map((stage) => [stage.name_hex ?? `"${stage.name}`, stage]),
	);
	const rows = profile.events.concat(profile.tree);
	const tracks = profile.runs.flatMap((run) => run.series?.tracks ?? []);

	for (const row of rows) row.home = stages.get(row.stage_hex ?? `"${row.stage}`);
	for (const records of [
		rows,
		tracks,
		profile.stages,
		profile.metadata,
		profile.peaks,
		profile.problems,
	])
		records.forEach(makePrintable);
	return profile;
}

/**
 * @param {Profile} profile
 * @param {string} key
 */
export function metadataOf(profile, key) {
	return profile.metadata.find((entry) => entry.key === key)?.value;
}

/**
 * Null where the quotient is undefined.
 * @param {number | null | undefined} amount
 * @param {number | null | undefined} divisor
 */
export function over(amount, divisor) {
	return typeof amount === "number" && divisor ? amount / divisor : null;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number | null | undefined} value
 */
export function sumOf(items, value) {
	return items.reduce((sum, item) => sum + (value(item) ?? 0), 0);
}

/**
 * At least 0.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number | null | undefined} value
 */
export function mostOf(items, value) {
	return items.reduce((most, item) => Math.max(most, value(item) ?? 0), 0);
}

/**
 * The time of all threads, inside events or not, with that of events which a filter left out.
 * @param {Profile} profile
 */
export function allThreadsTime(profile) {
	return sumOf(
		profile.stages.concat(profile.events),
		(row) => row.self_s + (row.filtered_s ?? 0),
	);
}
