// SPDX-License-Identifier: MIT
// The tables of hot spots and of MPI's callers.
import { html, nameOf, note, section } from "./dom.js";
import { asTime } from "./figures.js";
import { over } from "./profile.js";
import { Table, metricColumn, shareColumn } from "./table.js";

/** @typedef {import("./profile.js").Spot} Spot */
/** @typedef {import("./profile.js").Profile} Profile */

const LEAST_SAMPLES = 10;
const LEAST_IDLE_S = 0.05;

/** @param {Spot} spot */
export function nameOfSpot(spot) {
	return spot.function ?? spot.library ?? "";
}

/** @param {Spot} spot */
export function whereOf({ file, line, library, offset }) {
	if (file) return `${file}:${line}`;
	return offset ? `${library}+0x${offset.toString(16)}` : library;
}

/**
 * Too few samples give none.
 * @param {Spot} spot
 */
export function hasShare({ samples, library, time_s }) {
	return samples === undefined || samples >= LEAST_SAMPLES || (!library && time_s >= LEAST_IDLE_S);
}

/** @param {Spot} spot */
export function shareOfSpot(spot) {
	return hasShare(spot) ? over(spot.time_s, spot.group.time_s) : null;
}

/**
 * @param {Profile} profile
 * @param {string} at the id of its section
 * @param {string} label
 * @param {Spot[]} spots
 * @param {import("./table.js").Column<Spot>[]} own
 */
function tableOf(profile, at, label, spots, own) {
	/** @type {(import("./table.js").Column<Spot> | false)[]} */
	const columns = [
		{ title: "Function", value: nameOfSpot, cell: (spot) => nameOf(nameOfSpot(spot)) },
		profile.stages.length > 1 && { title: "Stage", value: (spot) => spot.stage, style: "aside" },
		{ title: "Event", value: (spot) => spot.event ?? "outside events", style: "aside" },
		{ title: "Time", value: (spot) => spot.time_s, format: asTime },
		shareColumn("Of its event", "Its part of the event's own time", shareOfSpot),
		...own,
		profile.ranks > 1 && metricColumn("Longest rank", "max_rank_s"),
		spots.some((spot) => spot.threads > spot.ranks) &&
			metricColumn("Longest thread", "max_thread_s"),
		{ title: "Where", value: whereOf, style: "aside" },
	];

	return new Table(
		label,
		columns.flatMap((column) => column || []),
		spots,
		{ sortBy: "Time", address: ({ stage, event }) => ({ at, stage, event }) },
	).element;
}

/** @param {Profile} profile */
export function hotSpotsSection(profile) {
	const { hotspots } = profile;

	if (!hotspots) return false;

	const calls = new Set(profile.events.flatMap((row) => (row.class === "MPI" ? row.name : [])));
	// A rank that waits spins in MPI, which would bury the code that its user can change.
	const [own, inMpi] = [false, true].map((isMpi) =>
		hotspots.filter((spot) => calls.has(spot.event) === isMpi),
	);
	const table = (/** @type {string} */ label, /** @type {Spot[]} */ spots) =>
		spots.length > 0 && tableOf(profile, "hotspots", label, spots, [metricColumn("Samples", "samples")]);

	return section(
		"hotspots",
		"Hot spots",
		[],
		table("Hot spots", own),
		inMpi.length > 0 && html("h3", {}, "Inside MPI calls"),
		table("Inside MPI calls", inMpi),
		note("These times are estimated from samples, and summed over threads and ranks."),
	);
}

/** @param {Profile} profile */
export function callersSection(profile) {
	const { mpi_callers: callers } = profile;

	if (!callers) return false;
	return section(
		"callers",
		"MPI by caller",
		[],
		tableOf(profile, "callers", "MPI by caller", callers, [
			metricColumn("Calls", "calls"),
			metricColumn("Bytes", "bytes"),
		]),
	);
}
