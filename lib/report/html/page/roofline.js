// SPDX-License-Identifier: MIT
// Flop rate against flops per byte, under the roofs of the machine if the user gave its peaks.
import { axes, logScale, scalingPicture } from "./chart.js";
import { abridged, fill, html, note, onWidth, section, svg } from "./dom.js";
import { rateColumn, rateText } from "./events.js";
import { UNAVAILABLE, amountOf, asNumber, asShare, asTime, counted, trimmed } from "./figures.js";
import { peakFields } from "./peaks.js";
import { mostOf, wallOf } from "./profile.js";
import { Table, nameColumn, stageColumns, wallColumn } from "./table.js";

/** @typedef {import("./profile.js").Row} Row */
/** @typedef {import("./chart.js").Scale} Scale */
/** @typedef {import("./peaks.js").Peaks} Peaks */

const MOST_POINTS = 300;
const MOST_LABELS = 12;
const LABEL_LETTERS = 24;
const ROOF_LABEL_PX = 150;
const PLOT_PX = 360;

/** @param {Row} row */
function intensityOf(row) {
	return row.flops / row.bytes;
}

/** @param {Row} row */
function rateOf(row) {
	return row.flops / wallOf(row);
}

/**
 * @param {Peaks} peaks
 * @param {number} intensity
 */
function roofAt(peaks, intensity) {
	return Math.min(peaks.flops, peaks.bandwidth * intensity);
}

/**
 * Which roof is the lower one over an event. It takes both to tell.
 * @param {Peaks} peaks
 * @param {Row} row
 */
function limitOf({ flops, bandwidth }, row) {
	if (Math.max(flops, bandwidth) === Infinity) return null;
	return bandwidth * intensityOf(row) < flops ? "memory" : "compute";
}

/**
 * @param {Peaks} peaks
 * @param {Row} row
 */
function shareOfRoof(peaks, row) {
	return rateOf(row) / roofAt(peaks, intensityOf(row));
}

/**
 * A line between two points of the plot, with its label above it, at its start or its end.
 * @param {number[]} ends
 * @param {string} label
 * @param {boolean} isAtEnd
 */
function roofLine([x1, y1, x2, y2], label, isAtEnd) {
	const [x, y] = isAtEnd ? [x2, y2] : [x1, y1];
	const degrees = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
	const place = {
		transform: `translate(${x},${y}) rotate(${degrees})`,
		x: isAtEnd ? -4 : 16,
		y: -7,
		"text-anchor": isAtEnd ? "end" : "start",
	};

	return [
		svg("line", { class: "roof", x1, y1, x2, y2 }),
		svg("text", { class: "label roof-label", ...place }, label),
	];
}

/**
 * Both axes are logarithmic, so either roof is a straight line. The plot's edges cut them.
 * @param {Peaks} peaks
 * @param {Scale} x
 * @param {Scale} y
 */
function roofsOf({ flops, bandwidth }, x, y) {
	const valueAt = (/** @type {Scale} */ scale, /** @type {number} */ pixel) =>
		10 ** ((pixel - scale.at(1)) / (scale.at(10) - scale.at(1)));
	const [left, right] = [valueAt(x, x.from), valueAt(x, x.to)];
	const [bottom, top] = [valueAt(y, y.from), valueAt(y, y.to)];
	const slope = [
		Math.max(left, bottom / bandwidth),
		Math.min(right, Math.min(top, flops) / bandwidth),
	].flatMap((intensity) => [x.at(intensity), y.at(bandwidth * intensity)]);
	const flat = [x.at(Math.max(left, flops / bandwidth)), y.at(flops), x.to, y.at(flops)];

	return [
		bandwidth < Infinity &&
			roofLine(slope, `memory ${trimmed(amountOf("B/s"))(bandwidth)}`, false),
		flops < Infinity && roofLine(flat, `compute ${trimmed(amountOf("flop/s"))(flops)}`, true),
	].flat();
}

/**
 * Names the longest events, each on the first side of its point where there is room.
 * @param {Row[]} rows
 * @param {Scale} x
 * @param {Scale} y
 * @param {number} roofTop the height of the flat roof, whose label they avoid
 */
function labelsOf(rows, x, y, roofTop) {
	const points = rows
		.slice(0, MOST_LABELS)
		.map((row) => ({ row, px: x.at(intensityOf(row)), py: y.at(rateOf(row)) }));
	const taken = points.map(({ px, py }) => ({ left: px - 5, right: px + 5, middle: py }));

	taken.push({ left: x.to - ROOF_LABEL_PX, right: x.to, middle: roofTop - 11 });
	return points.flatMap(({ row, px, py }) => {
		const text = abridged(row.name, LABEL_LETTERS);
		const width = 7 * text.length;
		const places = [0, -13, 13].flatMap((dy) =>
			[px + 12, px - 12 - width].map((left) => ({
				left,
				right: left + width,
				middle: py + dy,
			})),
		);
		const place = places.find(
			({ left, right, middle }) =>
				left > x.from &&
				right < x.to &&
				!taken.some(
					(other) =>
						left < other.right &&
						right > other.left &&
						Math.abs(middle - other.middle) < 12,
				),
		);

		if (!place) return [];
		taken.push(place);
		return svg(
			"text",
			{
				class: "label",
				y: place.middle + 4,
				...(place.left > px ? { x: place.left } : { x: place.right, "text-anchor": "end" }),
			},
			text,
		);
	});
}

/**
 * @param {Row[]} rows longest first
 * @param {Peaks} peaks
 * @param {number} width
 */
function rooflineOf(rows, peaks, width) {
	const ridge = [peaks.flops / peaks.bandwidth].filter((value) => value > 0 && value < Infinity);
	const intensities = rows.map(intensityOf).concat(ridge);
	const roofs = intensities.map((intensity) => roofAt(peaks, intensity)).filter(Number.isFinite);
	const x = logScale(intensities, 92, width - 20);
	const y = logScale(rows.map(rateOf).concat(roofs), PLOT_PX - 40, 16);
	const longest = mostOf(rows, wallOf);
	const dots = rows.map((row) =>
		svg(
			"circle",
			{
				cx: x.at(intensityOf(row)),
				cy: y.at(rateOf(row)),
				r: 3 + 5 * Math.sqrt(wallOf(row) / longest),
			},
			svg(
				"title",
				{},
				`${row.name} in ${row.stage}: ${rateText(row, rateOf(row), "flop/s")} at ${asNumber(intensityOf(row))} flop/B, ${asTime(wallOf(row))}`,
			),
		),
	);
	const grid = axes(x, asNumber, y, amountOf("flop/s"));

	grid.append(
		svg(
			"text",
			{ x: (x.from + x.to) / 2, y: PLOT_PX - 4, "text-anchor": "middle" },
			"flops per byte",
		),
	);
	return scalingPicture(
		"Roofline plot",
		width,
		PLOT_PX,
		grid,
		...dots,
		...labelsOf(rows, x, y, y.at(peaks.flops)),
		...roofsOf(peaks, x, y),
	);
}

/**
 * The columns that compare events with the roofs, if there are any.
 * @param {Peaks} peaks
 * @returns {import("./table.js").Column<Row>[]}
 */
function roofColumns(peaks) {
	const roofs = Object.values(peaks).filter(Number.isFinite).length;

	/** @param {Row} row */
	function cell(row) {
		const share = shareOfRoof(peaks, row);
		const isBounded = row.flags.includes("bounded");

		if (share > 1)
			return isBounded ? UNAVAILABLE : html("span", { class: "badge" }, "above it");
		return isBounded ? `<${asShare(share).replace("<", "")}` : asShare(share);
	}
	return [
		{
			title: "Of roof",
			help: "Its flop rate over the lowest roof above it",
			value: (/** @type {Row} */ row) => shareOfRoof(peaks, row),
			format: asShare,
			cell,
		},
		{
			title: "Limit",
			help: "The lower roof at its flops per byte",
			value: (/** @type {Row} */ row) => limitOf(peaks, row),
		},
	].slice(0, roofs);
}

/**
 * A bounded event may be slower than it seems, so it proves nothing.
 * @param {Row[]} rows
 * @param {Peaks} peaks
 */
function aboveRoofWarning(rows, peaks) {
	const above = rows.filter(
		(row) => shareOfRoof(peaks, row) > 1 && !row.flags.includes("bounded"),
	);

	return (
		above.length > 0 &&
		html(
			"p",
			{ class: "warning" },
			`${counted(above.length, "event")} ran faster than these peaks allow. `,
			"Give the peaks of all the cores and nodes that the run used.",
			above.every((row) => rateOf(row) <= peaks.flops) &&
				" If they are right, the data came from a cache and not from memory.",
		)
	);
}

/** @param {import("./profile.js").Profile} profile */
export function rooflineSection(profile) {
	const rows = profile.events.filter(
		(row) => row.bytes > 0 && wallOf(row) > 0 && row.flops > 1e-30 && row.flops < 1e100,
	);

	if (!rows.length) return false;
	rows.sort((a, b) => wallOf(b) - wallOf(a));

	const plot = html("div", { class: "roofline" });
	const caution = html("div", { role: "status" });
	/** @type {import("./table.js").Column<Row>[]} */
	const columns = [
		nameColumn("Event"),
		...stageColumns(profile),
		wallColumn("Time"),
		{ title: "Flop/B", value: intensityOf, format: asNumber },
		rateColumn("Flop rate", "flops", "flop/s"),
	];
	const table = new Table("Roofline", columns, rows, { sortBy: "Time" });
	const view = { peaks: { flops: Infinity, bandwidth: Infinity }, width: 0 };
	const draw = (/** @type {Partial<typeof view>} */ change) => {
		const { peaks, width } = Object.assign(view, change);

		if (width)
			fill(plot, [rooflineOf(rows.slice(0, MOST_POINTS), peaks, Math.max(width, 200))]);
	};
	const fields = peakFields(profile, rows, (peaks) => {
		table.setColumns(columns.concat(roofColumns(peaks)));
		fill(caution, [aboveRoofWarning(rows, peaks)]);
		draw({ peaks });
	});

	onWidth(plot, () => draw({ width: plot.clientWidth }));
	return section(
		"roofline",
		"Roofline",
		[],
		fields,
		caution,
		plot,
		table.element,
		note(
			"Host work of all threads and ranks, with nested events; larger points took longer. ",
			rows.length > MOST_POINTS && `The ${MOST_POINTS} longest events are drawn. `,
			"An event near the memory roof gains only by moving fewer bytes for each flop.",
		),
	);
}
