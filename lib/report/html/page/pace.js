// SPDX-License-Identifier: MIT
// An event's history: the time that its calls took over the course of the run.
import { axes, linearScale, roundStep } from "./chart.js";
import { fill, html, onWidth, svg } from "./dom.js";
import { asNumber, asTime } from "./figures.js";
import { mostOf, over, sumOf } from "./profile.js";

/** @typedef {{bin_s: number, calls: number[], time_s: number[]}} PaceHistory */

const PACE_HEIGHT = 130;
const SPARK_WIDTH = 64;
const SPARK_HEIGHT = 14;

/**
 * The time per call in each bin, or null where there were no calls.
 * @param {PaceHistory} history
 */
function pacesOf({ calls, time_s }) {
	return calls.map((count, i) => over(time_s[i], count));
}

/**
 * The time per call in the bins with the later half of the calls, over that in the others.
 * @param {PaceHistory} history
 */
function slowdownOf({ calls, time_s }) {
	const total = (/** @type {number[]} */ parts) => sumOf(parts, (part) => part);
	const half = total(calls) / 2;
	let sum = 0;
	const middle = calls.findIndex((count) => (sum += count) - count / 2 > half);
	const paceIn = (/** @type {number} */ from, /** @type {number} */ to) =>
		over(total(time_s.slice(from, to)), total(calls.slice(from, to)));

	return (middle > 0 && over(paceIn(middle, Infinity), paceIn(0, middle))) || 1;
}

/**
 * A history stops at its last call, but is drawn to the end of the run, so that all line up.
 * @param {PaceHistory} history
 * @param {number} elapsed
 */
function endOf({ calls, bin_s }, elapsed) {
	return Math.max(calls.length * bin_s, elapsed);
}

/**
 * @param {PaceHistory} history
 * @param {number} elapsed
 */
function sparkOf(history, elapsed) {
	const paces = pacesOf(history);
	const most = mostOf(paces, (pace) => pace) || 1;
	const bars = paces.map((pace, i) => (pace ? `M${i},1v${-pace / most}h1V1Z` : ""));

	return svg(
		"svg",
		{
			class: "pace",
			width: SPARK_WIDTH,
			height: SPARK_HEIGHT,
			viewBox: `0 0 ${endOf(history, elapsed) / history.bin_s} 1`,
			preserveAspectRatio: "none",
			role: "img",
			"aria-label": `Later calls took ${asNumber(slowdownOf(history))} times as long as earlier ones`,
		},
		svg("path", { d: bars.join("") }),
	);
}

/**
 * @param {number} elapsed
 * @returns {import("./table.js").Column<import("./profile.js").Row>}
 */
export function paceColumn(elapsed) {
	return {
		title: "History",
		help: "The time per call over the run. Sorts by how much later calls were slower",
		value: (row) => (row.history ? slowdownOf(row.history) : null),
		format: asNumber,
		cell: (row) => row.history && sparkOf(row.history, elapsed),
	};
}

/**
 * @param {PaceHistory} history
 * @param {number} elapsed
 * @param {number} width
 */
function pacePicture(history, elapsed, width) {
	const { bin_s, calls } = history;
	const paces = pacesOf(history);
	const most = mostOf(paces, (pace) => pace) || 1;
	const step = roundStep(most / 4);
	const end = endOf(history, elapsed);
	const x = linearScale(end, roundStep(end / (width / 110)), 56, width - 20);
	const y = linearScale(Math.ceil(most / step) * step, step, PACE_HEIGHT - 22, 8);
	const bars = paces.map((pace, i) => {
		const box = { x: x.at(i * bin_s), y: y.at(pace ?? 0), width: x.at(bin_s) - x.from };
		const label = `${asTime(pace ?? 0)} a call, in ${asNumber(calls[i])} calls from ${asTime(i * bin_s)}`;

		return pace !== null && svg("rect", { ...box, height: y.from - box.y }, svg("title", {}, label));
	});

	return svg(
		"svg",
		{ width: "100%", height: PACE_HEIGHT },
		axes(x, asTime, y, asTime),
		svg("g", { class: "pace", "shape-rendering": "crispEdges" }, ...bars),
	);
}

/**
 * @param {PaceHistory} history
 * @param {number} elapsed
 */
export function paceChart(history, elapsed) {
	const plot = html("div");

	plot.style.height = `${PACE_HEIGHT}px`;
	onWidth(plot, () => fill(plot, [pacePicture(history, elapsed, plot.clientWidth)]));
	return html(
		"figure",
		{ class: "history" },
		html("figcaption", {}, "Time per call, against the time since the run began"),
		plot,
	);
}
