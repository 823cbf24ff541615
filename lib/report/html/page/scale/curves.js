// SPDX-License-Identifier: MIT
// Time and speed-up against size, on logarithmic axes, beside the ideal.
import { follow } from "../address.js";
import { axes } from "../chart.js";
import { fill, html, nameOf, note, onWidth, section, svg } from "../dom.js";
import { asCount, asNumber, asTime } from "../figures.js";
import {
	LEAST_DRAWN_SHARE,
	PICK_KEYS,
	curvesLink,
	fullTitleOf,
	idealOf,
	largestParts,
	pickedRow,
	processorsOf,
} from "./study.js";
import { sizesTable } from "./tables.js";

/** @typedef {import("./study.js").Study} Study */
/** @typedef {import("./study.js").StudyRow} StudyRow */
/** @typedef {{title: string, places: number[], label: (place: number) => string}} Across */

/**
 * @typedef {object} Measure
 * @property {string} title
 * @property {string} key
 * @property {import("../figures.js").Format} format
 * @property {(row: StudyRow, size: number) => number | null} ideal
 */

const CURVES_HEIGHT = 280;
const MOST_CURVES = 5;
const FEWEST_MARKS = 4;
const LETTER_PIXELS = 6.5;

/**
 * Where the sizes stand: by processors, or else by their values, or else evenly.
 * @param {Study} study
 * @returns {Across}
 */
function acrossOf({ sizes, by }) {
	const processors = sizes.map(processorsOf);
	const values = sizes.map((size) => Number(size.value));
	const steps = sizes.map((_, i) => 2 ** i);

	if (new Set(processors).size > 1)
		return { title: "processors (ranks × threads)", places: processors, label: asCount };
	if (values.every((value) => value > 0) && new Set(values).size === sizes.length)
		return { title: by ?? "", places: values, label: asCount };
	return { title: "", places: steps, label: (step) => sizes[steps.indexOf(step)].title };
}

/**
 * A logarithmic scale that is only a little wider than its values.
 * @param {number[]} values
 * @param {number} from
 * @param {number} to
 */
function tightScale(values, from, to) {
	const [least, most] = [Math.log(Math.min(...values)), Math.log(Math.max(...values))];
	const margin = Math.max(0.08 * (most - least), 0.5 - (most - least) / 2);
	const [low, high] = [least - margin, most + margin];
	const at = (/** @type {number} */ value) =>
		from + ((to - from) * (Math.log(value) - low)) / (high - low);
	const first = Math.floor(low / Math.LN10);
	const decades = Math.ceil(high / Math.LN10) - first;
	const marksAt = (/** @type {number[]} */ factors) =>
		Array.from({ length: decades }, (_, i) => 10 ** (first + i))
			.flatMap((power) => factors.map((factor) => factor * power))
			.filter((mark) => Math.log(mark) >= low && Math.log(mark) <= high);
	const marks =
		[[1], [1, 2, 5]].map(marksAt).find(({ length }) => length >= FEWEST_MARKS) ??
		marksAt([1, 1.5, 2, 3, 4, 6, 8]);

	return { at, marks, from, to };
}

/**
 * The places whose labels do not run into each other.
 * @param {Across} across
 * @param {(place: number) => number} at
 */
function spacedMarks({ places, label }, at) {
	let end = -Infinity;

	return [...places]
		.sort((a, b) => a - b)
		.filter((place) => {
			const half = (LETTER_PIXELS * label(place).length) / 2 + 3;

			if (at(place) - half < end) return false;
			end = at(place) + half;
			return true;
		});
}

/**
 * Whether a size stands where the one before it in its series does.
 * @param {Study} study
 * @param {number[]} places
 * @param {number} i
 */
function isFurtherLayout({ sizes }, places, i) {
	return sizes[i].baseline !== i && places[i] === places[i - 1];
}

/**
 * Joins the sizes of each baseline. Of several at one place, a line takes only the first.
 * @param {Study} study
 * @param {(string | null)[]} points by size, as "x,y"
 * @param {number[]} places
 */
function pathThrough(study, points, places) {
	const { sizes } = study;
	const moves = points.map((point, i) => {
		const isJoined = sizes[i].baseline !== i;
		const before = points[places.indexOf(places[i - 1], sizes[i].baseline)];

		if (!point || isFurtherLayout(study, places, i)) return "";
		return (isJoined && before ? "L" : "M") + point;
	});

	return moves.join("");
}

/**
 * @param {Study} study
 * @param {StudyRow[]} rows
 * @param {Measure} measure
 * @param {number} width
 */
function curvesChart(study, rows, { title, key, format, ideal }, width) {
	const { sizes } = study;
	const across = acrossOf(study);
	const { places } = across;
	const ideals = rows.map((row) => sizes.map((_, i) => ideal(row, i)));
	const values = rows
		.flatMap((row) => row.sizes)
		.flatMap((cell) => ["", "min_", "max_"].map((end) => cell?.[end + key]))
		.concat(ideals.flat())
		.flatMap((value) => value || []);

	if (!values.length) return note("The baseline lacks it, so it has no speed-up.");

	const x = tightScale(places, 64, width - 12);
	const y = tightScale(values, CURVES_HEIGHT - 40, 8);
	/** @param {(number | null | undefined)[]} heights */
	const path = (heights) =>
		pathThrough(
			study,
			heights.map((height, i) => (height ? `${x.at(places[i])},${y.at(height)}` : null)),
			places,
		);

	/**
	 * @param {StudyRow} row
	 * @param {number} i
	 */
	function point(row, i) {
		const [value, least, most] = ["", "min_", "max_"].map((end) => row.sizes[i]?.[end + key]);
		const isFurther = isFurtherLayout(study, places, i);
		const beginsSeries = sizes[i].baseline === i && sizes.some((size) => size.baseline);
		const cx = x.at(places[i]);

		if (!value) return [];
		return [
			least && most
				? svg("path", { class: "line", d: `M${cx},${y.at(least)}V${y.at(most)}` })
				: null,
			svg(
				"circle",
				{ cx, cy: y.at(value), r: 3.5, class: isFurther ? "hollow" : "" },
				svg("title", {}, `${fullTitleOf(study, row)}, ${sizes[i].title}: ${format(value)}`),
			),
			beginsSeries &&
				row === rows[0] &&
				key === "wall_s" &&
				svg(
					"text",
					{ class: "label", x: cx + 7, y: y.at(value) - 5 },
					`${study.by}=${sizes[i].value}`,
				),
		];
	}

	const curves = rows.map((row, r) =>
		svg(
			"g",
			{ class: `curve ${r ? `series${r - 1}` : "first"}` },
			(!r || key === "wall_s") && svg("path", { class: "line ideal", d: path(ideals[r]) }),
			svg("path", { class: "line", d: path(row.sizes.map((cell) => cell?.[key])) }),
			...sizes.flatMap((_, i) => point(row, i)),
		),
	);
	const caption = { x: (x.from + x.to) / 2, y: CURVES_HEIGHT - 6, "text-anchor": "middle" };

	return svg(
		"svg",
		{ width, height: CURVES_HEIGHT, role: "img", "aria-label": title },
		axes({ ...x, marks: spacedMarks(across, x.at) }, across.label, y, format),
		svg("g", { class: "axes" }, svg("text", caption, across.title)),
		...curves.reverse(),
	);
}

/**
 * @param {Study} study
 * @returns {Measure[]}
 */
function measuresOf(study) {
	const { sizes, scaling } = study;
	const { places, title } = acrossOf(study);
	const growth = (/** @type {number} */ i) =>
		processorsOf(sizes[i]) / processorsOf(sizes[sizes[i].baseline]);
	const pace = (/** @type {number} */ i) =>
		scaling ? idealOf(study, sizes[i]) : title ? places[i] / places[0] : 0;

	return [
		{
			title: "Time",
			key: "wall_s",
			format: asTime,
			ideal: (row, i) => (row.sizes[sizes[i].baseline]?.wall_s ?? 0) * pace(i),
		},
		{
			title: scaling === "weak" ? "Scaled speed-up" : "Speed-up",
			key: "speedup",
			format: asNumber,
			ideal: (row, i) => (scaling && row.sizes[sizes[i].baseline] ? growth(i) : null),
		},
	];
}

/**
 * The picked row. The whole run comes with its largest parts, less the points at which they are so
 * short that the axes would leave no room for the rest.
 * @param {Study} study
 * @returns {StudyRow[]}
 */
function rowsToDraw(study) {
	const picked = pickedRow(study);
	/** @param {StudyRow} row */
	function visiblePart(row) {
		const cells = row.sizes.map((cell, i) =>
			Number(cell?.wall_s) >= LEAST_DRAWN_SHARE * Number(picked.sizes[i]?.wall_s)
				? cell
				: null,
		);
		const timeOnly = { speedup: null, min_speedup: null, max_speedup: null };
		const sizes = cells.map((cell, i) =>
			cell && !cells[study.sizes[i].baseline] ? { ...cell, ...timeOnly } : cell,
		);

		return { ...row, sizes };
	}
	return [
		picked,
		...largestParts(study, picked.kind === "run" ? MOST_CURVES : 0).map(visiblePart),
	];
}

/** @param {Study} study */
export function curvesSection(study) {
	const legend = html("ul", { class: "legend" });
	const table = sizesTable(study);
	const reset = html("span", { class: "on-screen" });
	const { title, places } = acrossOf(study);
	const hasLayouts = places.some((_, i) => isFurtherLayout(study, places, i));
	const reference = study.scaling ? "ideal" : title && "in proportion";
	/** @type {StudyRow[]} */
	let rows = [];
	const charts = measuresOf(study).map((measure) => {
		const frame = html("div");
		const draw = () =>
			frame.clientWidth &&
			fill(frame, [curvesChart(study, rows, measure, frame.clientWidth)]);

		onWidth(frame, draw);
		return { draw, element: html("figure", {}, html("h3", {}, measure.title), frame) };
	});

	follow(PICK_KEYS, () => {
		rows = rowsToDraw(study);
		fill(legend, [
			...rows.map((row, r) =>
				html(
					"li",
					{},
					html("i", { class: r ? `series${r - 1}` : "first" }),
					curvesLink(row, nameOf(fullTitleOf(study, row))),
				),
			),
			reference && html("li", {}, html("i", { class: "ideal" }), reference),
		]);
		fill(reset, [rows[0].kind !== "run" && curvesLink(study.rows[0], "Back to the whole run")]);
		table.show(rows[0]);
		for (const chart of charts) chart.draw();
	});
	return section(
		"curves",
		"Curves",
		[reset],
		html("div", { class: "beside" }, ...charts.map((chart) => chart.element)),
		legend,
		note(
			"Both axes are logarithmic. A point is the median of its runs, and a bar their range.",
			" Beside the whole run, an event has none where it takes under 1% of that.",
			hasLayouts &&
				" A hollow point is another size with as many processors, as the table shows.",
		),
		table.element,
	);
}
