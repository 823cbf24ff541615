// SPDX-License-Identifier: MIT
// Charts of each rank's time, and of an event's pace over the run.
import { barChart } from "./chart.js";
import { asNumber, asTime } from "./figures.js";
import { over, printable } from "./profile.js";

/** @typedef {import("./profile.js").ByRank} ByRank */

/** @param {{bin_s: number, calls: number[], time_s: number[]}} history */
export function historyChart({ bin_s, calls, time_s }) {
	const paces = calls.map((count, i) => over(time_s[i], count) ?? 0);

	return barChart(
		"Time per call over the run",
		paces,
		(i) => `${asTime(paces[i])} in ${asNumber(calls[i])} calls, at ${asTime(i * bin_s)}`,
		[asTime(0), asTime(calls.length * bin_s)],
	);
}

/**
 * A bin of several ranks is drawn by its busiest. An MPI call has only its time to show.
 * @param {ByRank} byRank
 */
export function rankChart({ bins }) {
	const work = bins.map((bin) => bin.max_outside_mpi_s ?? bin.outside_mpi_s);
	const hasWork = work.some(Boolean);
	const heights = hasWork ? work : bins.map((bin) => bin.max_time_s ?? bin.time_s);
	const label = (/** @type {number} */ i) => {
		const { rank, ranks, host } = bins[i];

		return (
			`${asTime(heights[i])} on rank ${rank}` +
			(ranks ? ` or its ${ranks - 1} neighbours` : "") +
			(host ? ` (${printable(host)})` : "")
		);
	};

	return barChart(hasWork ? "Time outside MPI, by rank" : "Time by rank", heights, label, [
		`rank ${bins[0].rank}`,
		`rank ${bins[bins.length - 1].rank}`,
	]);
}
