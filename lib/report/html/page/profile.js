// SPDX-License-Identifier: MIT
// The profile, as prof-profile(5) describes its JSON.
import { readData } from "./dom.js";

/**
 * A stage, event or path. Its metrics go by their keys, so that a new one needs no change here.
 * @typedef {{name: string, flags: string[]} & Record<string, any>} Row
 * @typedef {{kind: string, name: string | null, mean: number | null, peak: number, bins: (number | null)[][]}} Track
 * @typedef {{samples: number, bin_s: number, first_s: number, last_s: number, tracks: Track[]}} Series
 * @typedef {{from: number, to: number, messages: number, bytes: number}} Peer
 * @typedef {{whole_s: number, mpi_s: number, offered_s: number, mpiMayBeLess?: boolean}} Times
 * offered_s is what the efficiency is a share of: the longest rank's time, once for each rank.
 * @typedef {{rank: number, host?: string | null} & Record<string, any>} RankBin
 * @typedef {{bin_ranks: number, bins: RankBin[]}} ByRank
 * @typedef {{kind: string, stage: string | null, event: string | null, rank: number | null, text: string}} Finding
 * @typedef {{stage: string, time_s: number, group: SpotGroup} & Record<string, any>} Spot
 * @typedef {{spots: Spot[], time_s: number}} SpotGroup
 * @typedef {object} Profile
 * @property {boolean} goesByWall shares do, since sums over threads would differ
 * @property {Times} times
 * @property {Finding[]} findings
 * @property {Record<string, number>} [efficiency]
 * @property {ByRank} [by_rank]
 * @property {boolean} [unfinished]
 * @property {number} ranks
 * @property {number} threads
 * @property {number} elapsed_s
 * @property {number} paused_s
 * @property {number} overhead_s
 * @property {Record<string, number>} totals
 * @property {{id: string, ranks: number, threads: number, job_ranks?: number, series?: Series}[]} runs
 * @property {{name: string, rank_ranges: number[][]}[]} [programs]
 * @property {{key: string, value: string}[]} metadata
 * @property {string[]} counters
 * @property {Row[]} stages
 * @property {Row[]} events
 * @property {Row[]} tree
 * @property {Spot[]} [hotspots]
 * @property {Spot[]} [mpi_callers]
 * @property {Peer[]} peers
 * @property {number[][]} message_sizes
 * @property {{name: string, bytes: number}[]} peaks
 * @property {{kind: string, name: string, count: number, message: string}[]} problems
 */

const LEAST_HISTORY_SHARE = 0.02;
const TEXT_KEYS = "name stage class key value kind message event function file library".split(" ");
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

/**
 * Gives each row `derived`, the figures of lib/analysis/shares.h.
 * @param {Profile} profile
 */
function addAnalysis(profile) {
	const { goesByWall = false, times, stages, events, tree } = readData("analysis-data");

	Object.assign(profile, { goesByWall, times });
	profile.stages.forEach((row, i) => {
		const [{ whole_s, mpi_s }, flame_s] = stages[i];

		row.times = stages[i][0];
		row.derived = { wallSum_s: whole_s, flame_s, mpiShare: over(mpi_s, whole_s) };
	});
	profile.events.forEach((row, i) => {
		const [wallSum_s, imbalance, own_s, mpiShare] = events[i];

		row.derived = { wallSum_s, imbalance, own_s, mpiShare };
	});
	profile.tree.forEach((row, i) => {
		const [wallSum_s, imbalance, flame_s] = tree[i];

		row.derived = { wallSum_s, imbalance, flame_s };
	});
}

/**
 * A history begins once its event has had 1/256 of the run so far, and the calls until then are
 * spread evenly. For a short event those are most of them.
 * @param {Profile} profile
 */
function dropCoarseHistories({ events, elapsed_s }) {
	for (const row of events) if (row.max_thread_s < LEAST_HISTORY_SHARE * elapsed_s) delete row.history;
}

/**
 * The longest thread's time stands in where no wall time was stored.
 * @param {Row} row
 * @returns {number}
 */
export function wallOf(row) {
	return row.wall_s ?? row.max_thread_s;
}

/**
 * A name as a key, which its twin in hexadecimal tells from others that read the same.
 * @param {Record<string, any>} record
 * @param {string} key
 * @returns {string}
 */
function identityOf(record, key) {
	return record[`${key}_hex`] ?? JSON.stringify(record[key]);
}

/**
 * Gives each spot the `group` of its stage and event.
 * @param {Spot[]} spots
 */
function groupSpots(spots) {
	/** @type {Map<string, SpotGroup>} */
	const groups = new Map();

	for (const spot of spots) {
		const key = `${identityOf(spot, "stage")} ${identityOf(spot, "event")}`;

		spot.group = groups.get(key) ?? { spots: [], time_s: 0 };
		spot.group.spots.push(spot);
		spot.group.time_s += spot.time_s;
		groups.set(key, spot.group);
	}
	return groups;
}

/** Each event and path gets `home`, the row of its stage. Stages and paths get their `hotSpots`. */
export function readProfile() {
	/** @type {Profile} */
	const profile = readData("profile-data");
	const stages = new Map(profile.stages.map((stage) => [identityOf(stage, "name"), stage]));
	const { hotspots = [], mpi_callers: callers = [] } = profile;
	const groups = groupSpots(hotspots);
	const rows = profile.events.concat(profile.tree);
	const tracks = profile.runs.flatMap((run) => run.series?.tracks ?? []);

	addAnalysis(profile);
	dropCoarseHistories(profile);
	for (const row of rows) row.home = stages.get(identityOf(row, "stage"));
	for (const row of profile.stages) row.hotSpots = groups.get(`${identityOf(row, "name")} null`);
	for (const row of groups.size ? profile.tree : [])
		row.hotSpots = groups.get(`${identityOf(row, "stage")} ${identityOf(row, "name")}`);
	groupSpots(callers);
	for (const records of [
		rows,
		tracks,
		hotspots,
		callers,
		profile.stages,
		profile.metadata,
		profile.programs ?? [],
		profile.peaks,
		profile.problems,
		profile.findings,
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
