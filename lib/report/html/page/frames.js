// SPDX-License-Identifier: MIT
// The call tree, laid out for the flame graph in seconds from its left edge.
import { counted } from "./figures.js";
import { nameOfSpot } from "./spots.js";

/**
 * The whole run, a stage, a path or a hot spot; or a bundle, of siblings too narrow to draw.
 * @typedef {object} Frame
 * @property {string} name
 * @property {string} style
 * @property {import("./profile.js").Row | null} row
 * @property {import("./profile.js").Spot} [spot]
 * @property {Frame | null} parent
 * @property {Frame[]} children widest first
 * @property {number} depth
 * @property {number} start
 * @property {number} width its own time and the widths of its children, as in folded stacks
 * @property {boolean} isMatch
 * @property {boolean} holdsMatch itself or below it
 */

const HUES = 6;

/** @param {string} name */
function hueOf(name) {
	let hash = 0;

	for (let i = 0; i < name.length; i++) hash = (hash * 31 + name.charCodeAt(i)) % 65521;
	return name.startsWith("MPI_") ? "mpi" : `hue${hash % HUES}`;
}

/**
 * @param {string} name
 * @param {string} style
 * @param {Frame["row"]} row
 * @param {Frame | null} parent
 * @returns {Frame}
 */
function newFrame(name, style, row, parent) {
	const depth = parent ? parent.depth + 1 : 0;

	return {
		name,
		style,
		row,
		parent,
		children: [],
		depth,
		start: 0,
		width: row?.derived.flame_s ?? 0,
		isMatch: false,
		holdsMatch: false,
	};
}

/**
 * Divides a frame's own time among the hot spots of its event. Those of an estimated frame may be
 * of calls that have frames of their own.
 * @param {Frame} frame
 * @returns {Frame[]}
 */
function spotFrames(frame) {
	/** @type {import("./profile.js").SpotGroup | undefined} */
	const group = frame.row?.hotSpots;
	const own = frame.width;

	if (!group?.time_s || frame.row?.flags.includes("estimated")) return [];
	frame.width = 0;
	return group.spots.map((spot) => ({
		...newFrame(nameOfSpot(spot), "sampled", null, frame),
		spot,
		width: (own * spot.time_s) / group.time_s,
	}));
}

/**
 * All frames that took time, each after its parent. No recursion, as a tree may be very deep.
 * @param {import("./profile.js").Profile} profile
 */
export function layOutFrames(profile) {
	const root = newFrame("all", "stage", null, null);
	const stages = new Map(
		profile.stages.map((row) => [row, newFrame(row.name, "stage", row, root)]),
	);
	/** @type {Frame[]} */
	const paths = [];

	for (const row of profile.tree)
		paths.push(
			newFrame(
				row.name,
				hueOf(row.name),
				row,
				paths[row.parent ?? -1] ?? stages.get(row.home),
			),
		);

	const timed = [root, ...stages.values()].concat(paths);
	const frames = timed.concat(timed.flatMap(spotFrames));

	for (const frame of frames.slice().reverse()) {
		if (!frame.parent || !frame.width) continue;
		frame.parent.width += frame.width;
		frame.parent.children.push(frame);
	}
	for (const frame of frames) {
		let start = frame.start;

		for (const child of frame.children.reverse().sort((a, b) => b.width - a.width)) {
			child.start = start;
			start += child.width;
		}
	}
	return frames.filter((frame) => frame.width > 0);
}

/**
 * Gives the matches, widest first, and their time, in which a match inside another counts once.
 * @param {Frame[]} frames
 * @param {((name: string) => boolean) | null} matches
 */
export function markMatches(frames, matches) {
	const covered = new Set();
	let seconds = 0;

	for (const frame of frames) {
		frame.isMatch = frame.holdsMatch = Boolean((frame.row ?? frame.spot) && matches?.(frame.name));
		if (frame.isMatch && !covered.has(frame.parent)) seconds += frame.width;
		if (frame.isMatch || covered.has(frame.parent)) covered.add(frame);
	}
	for (const frame of frames.slice().reverse())
		if (frame.holdsMatch && frame.parent) frame.parent.holdsMatch = true;
	return {
		found: frames.filter((frame) => frame.isMatch).sort((a, b) => b.width - a.width),
		seconds,
	};
}

/**
 * @param {Frame[]} siblings
 * @returns {Frame}
 */
function bundleOf(siblings) {
	const [first] = siblings;
	const last = siblings[siblings.length - 1];
	const isMatch = siblings.some((frame) => frame.holdsMatch);
	const width = last.start + last.width - first.start;

	return {
		...first,
		name: counted(siblings.length, "frame"),
		style: "bundle",
		row: null,
		spot: undefined,
		children: siblings,
		width,
		isMatch,
	};
}

/**
 * Joins the siblings that are narrower than `narrow` into bundles of about the given width.
 * @param {Frame[]} siblings
 * @param {number} narrow
 * @param {number} width
 */
export function bundled(siblings, narrow, width) {
	/** @type {Frame[][]} */
	const groups = [];

	for (const frame of siblings) {
		const group = groups[groups.length - 1];

		if (group && group[0].width < narrow && frame.start - group[0].start < width)
			group.push(frame);
		else groups.push([frame]);
	}
	return groups.map((group) => (group.length > 1 ? bundleOf(group) : group[0]));
}
