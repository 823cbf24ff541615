// SPDX-License-Identifier: MIT
// A chart of each rank's time.
import { barChart } from "./chart.js";
import { asTime } from "./figures.js";
import { printable } from "./profile.js";

/** @typedef {import("./profile.js").ByRank} ByRank */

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
