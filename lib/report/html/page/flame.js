// SPDX-License-Identifier: MIT
// The flame graph. Only frames wide enough to see are in the page.
import { follow, kept } from "./address.js";
import {
	abridged,
	assign,
	badge,
	button,
	enable,
	fill,
	html,
	keepFrom,
	nameOf,
	note,
	onKeys,
	onWidth,
	searchBox,
	section,
	spanning,
	visibleName,
} from "./dom.js";
import { asShare, counted } from "./figures.js";
import { bundled, frameNumbered, markMatches, numberOfFrame } from "./frames.js";

/** @typedef {import("./frames.js").Frame} Frame */

/**
 * What a page makes of its frames. The hooks also get those that have no row.
 * @typedef {object} FlameLook
 * @property {number} total the seconds of which a search's share is taken
 * @property {(frame: Frame) => string} colourOf as CSS, on which --ink must be easy to read
 * @property {(frame: Frame) => string} shareOf the short figure that follows its name
 * @property {(frame: Frame) => string} figuresOf its description
 * @property {(frame: Frame) => string[]} [flagsOf]
 */

const LEVEL_PX = 24;
const NARROW_PX = 5;
const BUNDLE_PX = 96;
const LABEL_PX = 28;
const LABEL_MARGINS_PX = 8;
const LEVELS_ABOVE = 8;
const LEVELS_BELOW = 32;

const RULER = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));

/**
 * As much of a name as there is room for. A function first loses its parameters, and a bundle its noun.
 * @param {Frame} frame
 * @param {number} pixels
 */
function frameLabel({ name, style }, pixels) {
	const excess = (/** @type {string} */ text) =>
		RULER.measureText(text).width / (pixels - LABEL_MARGINS_PX);
	const spare = { sampled: /(?<=\w)\(.*\)( const)?$/, bundle: / .*/ }[String(style)];
	const short = spare && excess(name) > 1 ? name.replace(spare, "") : name;
	let label = visibleName(short);

	for (let most = Math.floor(label.length / excess(label)); most > 0 && excess(label) > 1; most--)
		label = abridged(short, most);
	return html("bdi", {}, label);
}

class FlameGraph {
	/**
	 * @param {Frame[]} frames
	 * @param {FlameLook} look
	 */
	constructor(frames, look) {
		this.look = look;
		this.frames = frames;
		this.root = this.view = this.cursor = frames[0];
		/** @type {Frame[]} */
		this.found = [];
		this.graph = html("div", {
			class: "flame",
			role: "tree",
			tabindex: 0,
			"aria-label": "Flame graph",
			"aria-activedescendant": "cursor",
		});
		this.readout = html("p", { class: "readout" });
		this.tally = html("span", { class: "tally", role: "status" });
		this.reset = button("Reset zoom", () => this.zoom(this.root));
		this.box = searchBox("Search frames", (matches) => this.search(matches));
		this.graph.addEventListener("pointerleave", () => this.describe(this.cursor));
		this.caption = html("p", { class: "note on-paper" });
		this.pixels = 0;
		onWidth(this.graph, () => this.draw());
		follow(["zoom"], () => this.followZoom());
		onKeys(this.box, { Enter: () => this.nextMatch() });
		onKeys(this.graph, {
			ArrowUp: () => this.moveTo(this.cursor.parent),
			ArrowDown: () => this.moveTo(this.cursor.children[0]),
			ArrowLeft: () => this.moveTo(this.sibling(-1)),
			ArrowRight: () => this.moveTo(this.sibling(1)),
			Enter: () => this.zoom(this.cursor),
			Backspace: () => this.zoom(this.view.parent ?? this.root),
			Escape: () => this.zoom(this.root),
			"/": () => this.box.focus(),
			n: () => this.nextMatch(),
		});
	}

	/** @param {number} step */
	sibling(step) {
		const siblings = this.cursor.parent?.children ?? [];

		return siblings[siblings.indexOf(this.cursor) + step];
	}

	followZoom() {
		const number = kept("zoom");

		if (number !== numberOfFrame(this.frames, this.view))
			this.setView(frameNumbered(this.frames, number));
	}

	/** @param {Frame} frame */
	setView(frame) {
		this.view = frame;
		this.cursor = frame.style === "bundle" ? frame.children[0] : frame;
		this.draw();
	}

	keepView() {
		const zoom = numberOfFrame(this.frames, this.view);

		if (zoom !== kept("zoom")) keepFrom(this.graph, { zoom });
	}

	/** @param {Frame} frame */
	zoom(frame) {
		this.setView(frame);
		this.keepView();
	}

	/**
	 * The view follows the cursor where that would be out of sight, or too narrow to see.
	 * @param {Frame | null | undefined} frame
	 */
	moveTo(frame) {
		if (!frame) return;
		this.cursor = frame;
		for (const view of [this.view, frame.parent ?? frame, frame]) {
			this.view = view;
			if (this.isInView(frame) && frame.width >= NARROW_PX * this.pixel()) break;
		}
		this.draw();
		this.keepView();
	}

	/** @param {Frame} frame */
	isInView(frame) {
		const { view } = this;
		const middle = frame.start + frame.width / 2;
		const levels = frame.depth - view.depth;

		return (
			levels >= 0 &&
			levels < LEVELS_BELOW &&
			middle > view.start &&
			middle < view.start + view.width
		);
	}

	/** The seconds that one pixel stands for. */
	pixel() {
		return this.view.width / this.pixels;
	}

	/** @param {((name: string) => boolean) | null} matches */
	search(matches) {
		const { found, seconds } = markMatches(this.frames, matches);
		const tally = `${counted(found.length, "frame")}, ${asShare(seconds / this.look.total)} of all`;

		this.found = found;
		this.tally.textContent = !matches ? "" : found.length ? tally : "No match";
		this.graph.classList.toggle("searching", Boolean(matches));
		this.draw();
	}

	nextMatch() {
		if (!this.found.length) return;
		this.moveTo(this.found[(this.found.indexOf(this.cursor) + 1) % this.found.length]);
		this.graph.focus();
	}

	/** @param {Frame} frame */
	describe(frame) {
		fill(this.readout, [
			nameOf(frame.name),
			html("span", {}, this.look.figuresOf(frame)),
			...(this.look.flagsOf?.(frame) ?? []).map(badge),
		]);
	}

	/**
	 * @param {Frame} frame
	 * @param {number} level
	 * @param {boolean} isCut its children are too deep to be drawn
	 */
	elementOf(frame, level, isCut) {
		const { view } = this;
		const isAbove = frame.depth < view.depth;
		const flags = this.look.flagsOf?.(frame) ?? [];
		const isMatch = frame.isMatch || (isCut && frame.holdsMatch);
		const label = `${visibleName(frame.name)}: ${[this.look.figuresOf(frame), ...flags].join(" · ")}`;
		const element = html("div", {
			class: `frame ${frame.style}`,
			role: "treeitem",
			"aria-level": frame.depth + 1,
			title: label,
			"aria-label": label,
		});
		const from = (frame.start - view.start) / view.width;
		const pixels = isAbove ? this.pixels : frame.width / this.pixel();

		if (pixels >= LABEL_PX)
			element.append(frameLabel(frame, pixels), html("span", {}, this.look.shareOf(frame)));
		for (const [name, isOn] of Object.entries({
			above: isAbove,
			match: isMatch,
			cut: isCut,
			marked: flags.length > 0,
		}))
			element.classList.toggle(name, isOn);
		if (
			frame === this.cursor ||
			(frame.style === "bundle" && frame.children.includes(this.cursor))
		)
			assign(element, { id: "cursor", "aria-selected": "true" });
		element.style.setProperty("--own", this.look.colourOf(frame));
		element.style.top = `${level * LEVEL_PX}px`;
		element.addEventListener("click", () => this.zoom(frame));
		element.addEventListener("pointermove", () => this.describe(frame));
		return isAbove
			? spanning(element, 0, 1)
			: spanning(element, from, from + frame.width / view.width);
	}

	/** The frames to draw, a list for each level from the view's down. */
	levelsInView() {
		const { view } = this;
		const narrow = NARROW_PX * this.pixel();
		const drawn = (/** @type {Frame[]} */ siblings) =>
			bundled(siblings, narrow, BUNDLE_PX * this.pixel());
		const levels = [];
		let level = view.style === "bundle" ? drawn(view.children) : [view];

		while (level.length && levels.length < LEVELS_BELOW) {
			levels.push(level);
			level = level.flatMap((frame) =>
				frame.style === "bundle" || frame.width < narrow ? [] : drawn(frame.children),
			);
		}
		return levels;
	}

	draw() {
		this.pixels = this.graph.clientWidth;
		if (!this.pixels) return;

		RULER.font = `12px ${getComputedStyle(this.graph).fontFamily}`;

		const levels = this.levelsInView();
		const shown = new Set(levels.flat().map((frame) => frame.parent));

		for (
			let frame = this.view.parent;
			frame && this.view.depth - frame.depth <= LEVELS_ABOVE;
			frame = frame.parent
		)
			levels.unshift([frame]);
		fill(
			this.graph,
			levels.flatMap((frames, level) =>
				frames.map((frame) => {
					const isCut =
						frame.depth >= this.view.depth &&
						frame.style !== "bundle" &&
						frame.children.length > 0 &&
						!shown.has(frame);

					return this.elementOf(frame, level, isCut);
				}),
			),
		);
		this.graph.style.height = `${levels.length * LEVEL_PX}px`;
		enable(this.reset, this.view !== this.root);
		this.describe(this.cursor);
		fill(this.caption, [
			this.view !== this.root && `Zoomed to ${visibleName(this.view.name)}: ${this.look.figuresOf(this.view)}. `,
			this.tally.textContent && `Found by the search: ${this.tally.textContent}.`,
		]);
	}
}

/**
 * A page has at most one.
 * @param {Frame[]} frames from layOutFrames, at least one
 * @param {FlameLook} look
 * @param {import("./dom.js").Child[]} meaning sentences that say what widths and colours are
 */
export function flameSection(frames, look, ...meaning) {
	const flame = new FlameGraph(frames, look);
	const key = (/** @type {string} */ name) => html("kbd", {}, name);
	const keys = html(
		"span",
		{ class: "on-screen" },
		" Click or ",
		key("Enter"),
		" zooms, arrows move, ",
		key("Backspace"),
		" goes up, ",
		key("Esc"),
		" resets, ",
		key("/"),
		" searches, ",
		key("n"),
		" finds the next.",
	);

	return section(
		"flame",
		"Flame graph",
		[flame.tally, flame.reset, flame.box],
		flame.caption,
		flame.graph,
		flame.readout,
		note(...meaning, keys),
	);
}
