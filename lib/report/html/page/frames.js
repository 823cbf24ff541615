// SPDX-License-Identifier: MIT
// The call tree, laid out for the flame graph in seconds from its left edge.
import { counted } from "./figures.js";

/**
 * A stage, or a path of a call tree. A path has `home`, the record of its stage, and below
 * another path it has `parent`, the index of that path, which comes before it.
 * @typedef {{name: string} & Record<string, any>} FrameRow
 */

/**
 * The whole run, a stage, a path or a part of one; or a bundle, of siblings too narrow to draw.
 * @typedef {object} Frame
 * @property {string} name
 * @property {"stage" | "path" | "sampled" | "bundle"} style
 * @property {FrameRow | null} row null for the whole run and for a bundle
 * @property {Frame | null} parent
 * @property {Frame[]} children widest first
 * @property {number} depth
 * @property {number} start
 * @property {number} width its own time and the widths of its children, as in folded stacks
 * @property {boolean} isMatch
 * @property {boolean} holdsMatch itself or below it
 */

/**
 * @param {string} name
 * @param {Frame["style"]} style
 * @param {Frame["row"]} row
 * @param {Frame | null} parent
 * @param {number} width
 * @returns {Frame}
 */
function newFrame(name, style, row, parent, width) {
	const depth = parent ? parent.depth + 1 : 0;

	return {
		name,
		style,
		row,
		parent,
		children: [],
		depth,
		start: 0,
		width,
		isMatch: false,
		holdsMatch: false,
	};
}

/**
 * All frames that took time, each after its parent. No recursion, as a tree may be very deep.
 * @param {FrameRow[]} stages
 * @param {FrameRow[]} tree
 * @param {(row: FrameRow) => number} ownOf its seconds, less those of the paths below it
 * @param {(row: FrameRow) => [FrameRow, number][]} partsOf what its own time is divided among,
 *   each with its share
 */
export function layOutFrames(stages, tree, ownOf, partsOf = () => []) {
	const root = newFrame("all", "stage", null, null, 0);
	const homes = new Map(
		stages.map((row) => [row, newFrame(row.name, "stage", row, root, ownOf(row))]),
	);
	/** @type {Frame[]} */
	const paths = [];

	for (const row of tree) {
		const parent = paths[row.parent ?? -1] ?? homes.get(row.home);

		paths.push(newFrame(row.name, "path", row, parent, ownOf(row)));
	}

	const timed = [...homes.values()].concat(paths);
	const parts = timed.flatMap((frame) => {
		const own = frame.width;
		const shares = frame.row ? partsOf(frame.row) : [];

		if (shares.length) frame.width = 0;
		return shares.map(([row, share]) => newFrame(row.name, "sampled", row, frame, own * share));
	});
	const frames = [root].concat(timed, parts);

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
		frame.isMatch = frame.holdsMatch = Boolean(frame.row && matches?.(frame.name));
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
		children: siblings,
		width,
		isMatch,
	};
}

/**
 * A frame's place in the list, or those of a bundle's ends as "12-40". The whole run has none.
 * @param {Frame[]} frames
 * @param {Frame} frame
 */
export function numberOfFrame(frames, frame) {
	const { children } = frame;
	const ends = frame.style === "bundle" ? [children[0], children[children.length - 1]] : [frame];

	return frame.parent && ends.map((end) => frames.indexOf(end)).join("-");
}

/**
 * The reverse of numberOfFrame. What names no frame stands for the whole run.
 * @param {Frame[]} frames
 * @param {string | null} number
 */
export function frameNumbered(frames, number) {
	const [first = frames[0], last = first] = (number ?? "").split("-").map((i) => frames[Number(i)]);
	const siblings = first.parent?.children ?? [];
	const span = siblings.slice(siblings.indexOf(first), siblings.indexOf(last) + 1);

	return span.length > 1 ? bundleOf(span) : first;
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
