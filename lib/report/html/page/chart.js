// SPDX-License-Identifier: MIT
// What the charts share: scales, axes and histograms.
import { html, svg } from "./dom.js";
import { counted, trimmed } from "./figures.js";
import { mostOf } from "./profile.js";

/** @typedef {{at: (value: number) => number, marks: number[], from: number, to: number}} Scale */

const FEWEST_BARS = 12;
const MOST_SPACED_BARS = 64;

/**
 * A picture that scales to whatever width it is given in the end.
 * @param {string} label
 * @param {number} width
 * @param {number} height
 * @param {import("./dom.js").Child[]} children
 */
export function scalingPicture(label, width, height, ...children) {
	const viewBox = `0 0 ${width} ${height}`;

	return svg("svg", { viewBox, role: "img", "aria-label": label }, ...children);
}

/**
 * The least of 1, 2, 5, 10, 20 and so on, or their tenths, that is at least x.
 * @param {number} x
 */
export function roundStep(x) {
	const power = 10 ** Math.floor(Math.log10(x));

	return power * ([1, 2, 5].find((factor) => factor * power >= x) ?? 10);
}

/**
 * Puts the values from 0 to most on the pixels from `from` to `to`.
 * @param {number} most
 * @param {number} step between marks
 * @param {number} from
 * @param {number} to
 * @returns {Scale}
 */
export function linearScale(most, step, from, to) {
	const marks = Array.from({ length: Math.floor(most / step + 1e-9) + 1 }, (_, i) => i * step);

	return { at: (value) => from + ((to - from) * value) / most, marks, from, to };
}

/**
 * Whole powers of ten around the values, with a margin.
 * @param {number[]} values
 * @param {number} from
 * @param {number} to
 * @returns {Scale}
 */
export function logScale(values, from, to) {
	const low = Math.floor(Math.log10(Math.min(...values)) - 0.1);
	const decades = Math.ceil(Math.log10(Math.max(...values)) + 0.1) - low;
	const step = Math.ceil((55 * decades) / Math.abs(to - from));
	const marks = Array.from(
		{ length: Math.floor(decades / step) + 1 },
		(_, i) => 10 ** (low + i * step),
	);

	return {
		at: (value) => from + ((to - from) * (Math.log10(value) - low)) / decades,
		marks,
		from,
		to,
	};
}

/**
 * @param {Scale} x
 * @param {import("./figures.js").Format} xFormat
 * @param {Scale} y
 * @param {import("./figures.js").Format} yFormat
 */
export function axes(x, xFormat, y, yFormat) {
	const columns = x.marks.flatMap((mark) => [
		svg("path", { class: "grid", d: `M${x.at(mark)},${y.from}V${y.to}` }),
		svg(
			"text",
			{ x: x.at(mark), y: y.from + 16, "text-anchor": "middle" },
			trimmed(xFormat)(mark),
		),
	]);
	const rows = y.marks.flatMap((mark) => [
		svg("path", { class: "grid", d: `M${x.from},${y.at(mark)}H${x.to}` }),
		svg(
			"text",
			{ x: x.from - 8, y: y.at(mark) + 4, "text-anchor": "end" },
			trimmed(yFormat)(mark),
		),
	]);

	return svg("g", { class: "axes" }, ...columns, ...rows);
}

/**
 * @param {string} title
 * @param {number[]} heights
 * @param {(i: number) => string} label of a bar
 * @param {string[]} ends what the axis begins and ends with
 */
export function barChart(title, heights, label, ends) {
	const most = mostOf(heights, (height) => height);
	const bars = heights.map((height, i) => {
		const bar = html("i");

		bar.style.height = height ? `max(2px, ${(100 * height) / most}%)` : "0";
		return html("span", { role: "img", title: label(i) }, bar);
	});
	const caption = html(
		"figcaption",
		{},
		title,
		html("span", {}, ` · tallest bar: ${label(heights.indexOf(most))}`),
	);

	return html(
		"figure",
		{ class: "histogram" },
		caption,
		html("div", { class: heights.length > MOST_SPACED_BARS ? "bars dense" : "bars" }, ...bars),
		html("div", { class: "ends" }, ...ends.map((end) => html("span", {}, end))),
	);
}

/**
 * Joins the buckets into powers of two, whose bounds are bounds of buckets too.
 * @param {string} title
 * @param {number[][]} buckets pairs of a lower bound and a count, in rising order
 * @param {import("./figures.js").Format} format
 * @param {string} noun
 */
export function histogram(title, buckets, format, noun) {
	const place = (/** @type {number} */ x) => (x ? Math.floor(Math.log2(x)) + 1 : 0);
	const bound = (/** @type {number} */ i) => format(i ? 2 ** (i - 1) : 0);
	const [low, high] = [place(buckets[0][0]), place(buckets[buckets.length - 1][0])];
	const first = Math.max(0, low - Math.max(0, (FEWEST_BARS - (high - low)) >> 1));
	const counts = Array(Math.max(FEWEST_BARS, high - first + 1)).fill(0);

	for (const [least, count] of buckets) counts[place(least) - first] += count;

	return barChart(
		title,
		counts,
		(i) => `${counted(counts[i], noun)} of ${bound(first + i)} to ${bound(first + i + 1)}`,
		[bound(first), bound(first + counts.length)],
	);
}
