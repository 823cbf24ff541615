// SPDX-License-Identifier: MIT
// The profile's call tree and hot spots, as a flame graph.
import { flagsOf } from "./dom.js";
import { asCount, asNumber, asShare, asTime, counted } from "./figures.js";
import { flameSection } from "./flame.js";
import { layOutFrames } from "./frames.js";
import { hasShare, nameOfSpot, whereOf } from "./spots.js";

/** @typedef {import("./frames.js").Frame} Frame */
/** @typedef {import("./frames.js").FrameRow} FrameRow */

const HUES = 6;

/** @param {Frame} frame */
function hueOf({ name, style }) {
	let hash = 0;

	if (style !== "path") return "var(--stage)";
	for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) % 65521;
	return name.startsWith("MPI_") ? "var(--mpi)" : `var(--hue${hash % HUES})`;
}

/**
 * The hot spots of an estimated row may be of calls that have frames of their own.
 * @param {FrameRow} row
 * @returns {[FrameRow, number][]}
 */
function spotShares({ hotSpots, flags }) {
	/** @type {import("./profile.js").SpotGroup | undefined} */
	const group = hotSpots;

	if (!group?.time_s || flags.includes("estimated")) return [];
	return group.spots.map((spot) => [
		{ name: nameOfSpot(spot), flags: [], spot },
		spot.time_s / group.time_s,
	]);
}

/**
 * @param {number} total
 * @param {boolean} goesByWall
 * @returns {import("./flame.js").FlameLook}
 */
function callTreeLook(total, goesByWall) {
	// A frame that overlaps its siblings is narrower than its time.
	const timeOf = (/** @type {Frame} */ { row, width }) =>
		goesByWall ? Math.max(row?.derived?.wallSum_s ?? 0, width) : width;

	/** @param {Frame} frame */
	function shareOf(frame) {
		const share = asShare(timeOf(frame) / total);

		if (!frame.row?.spot) return share;
		return hasShare(frame.row.spot) ? `~${share}` : "";
	}

	/** @param {Frame} frame */
	function figuresOf(frame) {
		const { row } = frame;
		const share = shareOf(frame);
		const figures = [asTime(timeOf(frame)), share && `${share} of all`];
		const self = goesByWall ? "self sum" : "self";

		if (row?.spot)
			figures.push(`estimated from ${counted(row.spot.samples, "sample")}`, whereOf(row.spot));
		else if (row?.home) figures.push(`${self} ${asTime(row.self_s)}`, counted(row.calls, "call"));
		else if (row) figures.push(`stage, with ${asTime(row.self_s)} outside events`);
		if (row && row.threads > 1)
			figures.push(`${asCount(row.threads)} threads, longest ${asTime(row.max_thread_s)}`);
		if (row?.derived?.imbalance) figures.push(`imbalance ${asNumber(row.derived.imbalance)}`);
		return figures.filter(Boolean).join(" · ");
	}

	return {
		total,
		colourOf: hueOf,
		shareOf,
		figuresOf,
		flagsOf: ({ row }) => (row ? flagsOf({ flags: [], ...row }) : []),
	};
}

/** @param {import("./profile.js").Profile} profile */
export function callTreeSection(profile) {
	const { stages, tree, goesByWall, times } = profile;
	const frames = layOutFrames(stages, tree, (row) => row.derived.flame_s ?? 0, spotShares);

	if (!frames.some((frame) => frame.depth > 1)) return false;

	const isFiltered = stages.some((stage) => stage.filtered_s);

	return flameSection(
		frames,
		callTreeLook(isFiltered || goesByWall ? times.whole_s : frames[0].width, goesByWall),
		goesByWall ? "Widths are wall time" : "Widths are host time, summed over threads",
		goesByWall && profile.ranks > 1 && ", summed over ranks",
		isFiltered && ", less that of the events filtered out",
		goesByWall && ". Frames that ran side by side are narrowed to fit their caller",
		Boolean(profile.hotspots) && ". Names in italics are sampled functions",
		".",
	);
}
