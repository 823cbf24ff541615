// SPDX-License-Identifier: MIT
// The flame graph of both sides, coloured by change.
import { html } from "../dom.js";
import { asShare, asTime, figure } from "../figures.js";
import { flameSection } from "../flame.js";
import { layOutFrames } from "../frames.js";
import {
	SHADE_RATIOS,
	asChange,
	asTimeChange,
	secondsGained,
	shadeOf,
	verdictOf,
} from "./change.js";

/** @typedef {import("../frames.js").Frame} Frame */
/** @typedef {import("./change.js").ChangedFrame} ChangedFrame */

/** @param {ChangedFrame[]} changes */
function layOutChanges(changes) {
	const stages = changes.filter(({ kind }) => kind === "stage");
	const paths = changes.filter(({ kind }) => kind !== "stage" && kind !== "run");
	const places = new Map(paths.map((path, i) => [path, i]));
	const tree = paths.map((path) => {
		const above = changes[Number(path.parent)];

		return { ...path, parent: places.get(above), home: above };
	});
	const frames = layOutFrames(stages, tree, (row) => row.own_s);

	for (const frame of frames) if (frame.row?.kind === "sampled") frame.style = "sampled";
	return frames;
}

/**
 * The changed frames of a bundle, the largest change first.
 * @param {Frame} bundle
 */
function changesIn(bundle) {
	return bundle.children
		.map(({ row }) => /** @type {ChangedFrame} */ (row))
		.filter(({ verdict }) => verdict !== "same")
		.sort((a, b) => Math.abs(secondsGained(b)) - Math.abs(secondsGained(a)));
}

/**
 * Always the palest, as most of its frames may not have changed.
 * @param {Frame} bundle
 */
function shadeOfBundle(bundle) {
	const [largest] = changesIn(bundle);

	return largest ? `${secondsGained(largest) > 0 ? "slower" : "faster"}0` : "same";
}

/** @param {Frame} bundle */
function describeBundle(bundle) {
	const changes = changesIn(bundle);
	const counts = ["slower", "faster", "new", "gone"].flatMap((verdict) => {
		const count = changes.filter((change) => change.verdict === verdict).length;

		return count ? `${count} ${verdict}` : [];
	});

	return counts.join(", ") || "no clear change";
}

/** @param {ChangedFrame} row */
function describeChange(row) {
	const { verdict, old_s: old, new_s: now, change, noise } = row;

	if (verdict === "new") return `new: ${figure(now, asTime)}`;
	if (verdict === "gone") return `gone: it took ${figure(old, asTime)}`;
	return [
		`${figure(old, asTime)} → ${figure(now, asTime)}`,
		change !== null && `${asTimeChange(secondsGained(row))} (${asChange(change)})`,
		verdictOf(row),
		noise !== null && `noise ${asShare(noise)}`,
	]
		.filter(Boolean)
		.join(" · ");
}

function changeLegend() {
	const [middle, deep] = SHADE_RATIOS;
	const entry = (/** @type {string} */ shade, /** @type {string} */ text) => {
		const swatch = html("span", { class: "shade" });

		swatch.style.setProperty("--own", `var(--${shade})`);
		return html("li", {}, swatch, text);
	};

	return html(
		"ul",
		{ class: "legend changes", "aria-label": "Colours" },
		entry("faster2", `${deep}× as fast or more`),
		entry("faster1", `${middle}× or more`),
		entry("faster0", "faster"),
		entry("same", "no clear change"),
		entry("slower0", "slower"),
		entry("slower1", `${middle}× or more`),
		entry("slower2", `${deep}× as slow or more`),
		entry("new", "new"),
		entry("gone", "gone"),
	);
}

/** @param {import("./change.js").Comparison} comparison */
export function changeGraphSection({ frames: changes }) {
	const frames = layOutChanges(changes);

	if (!frames.length) return false;

	const changeOf = (/** @type {Frame} */ frame) =>
		/** @type {ChangedFrame} */ (frame.row ?? changes[0]);
	const isSampled = changes.some(({ kind }) => kind === "sampled");
	const graph = flameSection(
		frames,
		{
			total: frames[0].width,
			colourOf: (frame) =>
				`var(--${frame.style === "bundle" ? shadeOfBundle(frame) : shadeOf(changeOf(frame))})`,
			shareOf(frame) {
				const { verdict, change } = changeOf(frame);

				if (frame.style === "bundle" || verdict === "same") return "";
				return change === null ? verdict : asChange(change);
			},
			figuresOf: (frame) =>
				frame.style === "bundle" ? describeBundle(frame) : describeChange(changeOf(frame)),
			flagsOf: (frame) => frame.row?.flags ?? [],
		},
		"Each frame's own time is as wide as on the side where it is longer, so what is gone stays in view. ",
		"Widths are means over ranks; figures and colours are wall times on the longest rank. ",
		isSampled && "Names in italics are sampled functions, whose figures are estimated means. ",
		"Stripes join narrow frames, tinted by their largest change.",
	);

	graph.querySelector("header")?.after(changeLegend());
	return graph;
}
