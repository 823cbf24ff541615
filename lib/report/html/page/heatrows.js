// SPDX-License-Identifier: MIT
// The rows of the heat map: what the profile keeps of each rank, in blocks of neighbours.
import { timeUseOfEvent, timeUses } from "./efficiency.js";
import { sumOf } from "./profile.js";

/** @typedef {import("./profile.js").RankBin} RankBin */

/**
 * @typedef {object} HeatRow
 * @property {string} group
 * @property {string} title
 * @property {string | null} stage
 * @property {string | null} event
 * @property {"time_s" | "outside_mpi_s"} key of the bins' figure that it shows
 * @property {RankBin[]} bins
 * @property {number} mean over all ranks that might have taken part, or those that were kept
 * @property {string[]} flags
 * @property {import("./efficiency.js").TimeUse | null} use
 */

/**
 * The extremes of some neighbouring ranks, how many have a figure, and the bin of the longest.
 * @typedef {{least: number, most: number, ranks: number, bin: RankBin}} HeatCell
 */

export const HEAT_TIMES = ["Time outside MPI", "Time with MPI"];

/**
 * An MPI call has no time outside MPI, so its row always shows its whole time.
 * @param {import("./profile.js").Profile} profile
 * @param {boolean} isWithMpi
 * @returns {HeatRow[]}
 */
export function heatRows(profile, isWithMpi) {
	const useOf = timeUses(profile);
	const stages = profile.stages.length > 1 ? profile.stages.filter((row) => row.by_rank) : [];
	const events = profile.events.filter((row) => row.by_rank);
	const own = HEAT_TIMES[Number(isWithMpi)];
	const hasPrograms = Number(profile.programs?.length) > 1;

	/**
	 * A rank that took no part counts as 0, so that work which one rank does alone stands out.
	 * @param {string} group
	 * @param {Record<string, any>} source the run, a stage or an event
	 * @param {Pick<HeatRow, "title" | "stage" | "event" | "use">} rest
	 * @returns {HeatRow}
	 */
	function rowOf(group, source, rest) {
		/** @type {RankBin[]} */
		const bins = source.by_rank.bins;
		const key = isWithMpi || group !== own ? "time_s" : "outside_mpi_s";
		const known = sumOf(bins, (bin) => bin.ranks ?? 1);
		const { ranks } = hasPrograms ? (source.home ?? source) : profile;
		const mean = sumOf(bins, (bin) => bin[key]) / (known < source.ranks ? known : ranks);

		return { group, key, bins, mean, flags: source.flags ?? [], ...rest };
	}

	const eventRows = (/** @type {string} */ group, /** @type {boolean} */ isMpi) =>
		events
			.filter((row) => (row.class === "MPI") === isMpi)
			.map((row) => {
				const { stage, name } = row;

				return rowOf(group, row, {
					title: name,
					stage,
					event: name,
					use: timeUseOfEvent(row),
				});
			});

	return [
		rowOf(own, profile, { title: "(whole run)", stage: null, event: null, use: useOf() }),
		...stages.map((row) =>
			rowOf(own, row, {
				title: "(whole stage)",
				stage: row.name,
				event: null,
				use: useOf(row),
			}),
		),
		...eventRows(own, false),
		...eventRows("Time in MPI calls", true),
	];
}

/**
 * A block in which no rank has a figure has no cell.
 * @param {HeatRow} row
 * @param {{first: number, block: number, count: number}} columns
 */
export function heatCells({ bins, key }, { first, block, count }) {
	/** @type {(HeatCell | null)[]} */
	const cells = Array(count).fill(null);
	const [leastKey, mostKey] = [`min_${key}`, `max_${key}`];

	for (const bin of bins) {
		const i = Math.floor((bin.rank - first) / block);

		if (i < 0 || i >= count) continue;

		const [least, most] = [bin[leastKey] ?? bin[key], bin[mostKey] ?? bin[key]];
		const cell = (cells[i] ??= { least, most, ranks: 0, bin });

		cell.ranks += bin.ranks ?? 1;
		cell.least = Math.min(cell.least, least);
		if (most > cell.most) Object.assign(cell, { most, bin });
	}
	return cells;
}
