// SPDX-License-Identifier: MIT
// Flop rate against flops per byte, under the roofs of the machine if the user gave its peaks.
import { axes, logScale } from "./chart.js";
import { fill, html, note, onWidth, section, svg, visibleName } from "./dom.js";
import { rateColumn, rateText } from "./events.js";
import { amountOf, asNumber, asShare, asTime } from "./figures.js";
import { metadataOf, mostOf, wallOf } from "./profile.js";
import { Table, nameColumn, stageColumns, wallColumn } from "./table.js";

/** @typedef {import("./profile.js").Row} Row */
/** @typedef {import("./chart.js").Scale} Scale */
/** @typedef {{flops: number, bandwidth: number}} Peaks each Infinity if not given */

const MOST_POINTS = 300;
const MOST_LABELS = 12;
const LABEL_LETTERS = 24;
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

/** @param {string | undefined} text */
function peakOf(text) {
	return Number(text) >= 1 && Number(text) < 1e30 ? Number(text) : Infinity;
}

/**
 * @param {Peaks} peaks
 * @param {Scale} x
 * @param {Scale} y
 */
function roofOf(peaks, x, y) {
	const corners = [];

	// Both axes are logarithmic, so either roof is a straight line.
	const yOf = (/** @type {number} */ pixel) => {
		const intensity = 10 ** ((pixel - x.at(1)) / (x.at(10) - x.at(1)));

		return y.at(roofAt(peaks, intensity));
	};

	for (let pixel = x.from; pixel <= x.to; pixel++)
		if (yOf(pixel) <= y.from && yOf(pixel) >= y.to) corners.push(`${pixel},${yOf(pixel)}`);
	return svg("polyline", { class: "roof", points: corners.join(" ") });
}

/**
 * Names the longest events, each on the first side of its point where there is room.
 * @param {Row[]} rows
 * @param {Scale} x
 * @param {Scale} y
 */
function labelsOf(rows, x, y) {
	const points = rows
		.slice(0, MOST_LABELS)
		.map((row) => ({ row, px: x.at(intensityOf(row)), py: y.at(rateOf(row)) }));
	const taken = points.map(({ px, py }) => ({ left: px - 5, right: px + 5, middle: py }));

	return points.flatMap(({ row, px, py }) => {
		const letters = [...visibleName(row.name)];
		const text =
			letters.slice(0, LABEL_LETTERS).join("") + (letters.length > LABEL_LETTERS ? "…" : "");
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
	const y = logScale(rows.map(rateOf).concat(roofs), PLOT_PX - 40, 10);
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
	return svg(
		"svg",
		{ width: "100%", height: PLOT_PX, role: "img", "aria-label": "Roofline plot" },
		grid,
		roofs.length > 0 && roofOf(peaks, x, y),
		...dots,
		...labelsOf(rows, x, y),
	);
}

/**
 * @param {import("./profile.js").Profile} profile
 * @param {string} key
 * @param {string} unit
 */
function roofNote(profile, key, unit) {
	const text = metadataOf(profile, key);

	if (text === undefined) return `Metadata ${key} (${unit}) adds a roof. `;
	if (peakOf(text) === Infinity)
		return `${key} is "${text}", not a number of ${unit} such as 2.5e12, so it has no roof. `;
	return `Roof from ${key}: ${amountOf(unit)(peakOf(text))}. `;
}

/** @param {import("./profile.js").Profile} profile */
export function rooflineSection(profile) {
	const rows = profile.events.filter(
		(row) => row.bytes > 0 && wallOf(row) > 0 && row.flops > 1e-30 && row.flops < 1e100,
	);

	if (!rows.length) return false;
	rows.sort((a, b) => wallOf(b) - wallOf(a));

	const peaks = {
		flops: peakOf(metadataOf(profile, "peak_flops")),
		bandwidth: peakOf(metadataOf(profile, "peak_bandwidth")),
	};
	const plot = html("div", { class: "roofline" });
	/** @type {import("./table.js").Column<Row>[]} */
	const columns = [
		nameColumn("Event"),
		...stageColumns(profile),
		wallColumn("Time"),
		{ title: "Flop/B", value: intensityOf, format: asNumber },
		rateColumn("Flop rate", "flops", "flop/s"),
	];

	if (roofAt(peaks, 1) < Infinity)
		columns.push({
			title: "Of roof",
			value: (row) => rateOf(row) / roofAt(peaks, intensityOf(row)),
			format: asShare,
		});
	onWidth(plot, () =>
		fill(plot, [
			rooflineOf(rows.slice(0, MOST_POINTS), peaks, Math.max(plot.clientWidth, 200)),
		]),
	);
	return section(
		"roofline",
		"Roofline",
		[],
		html(
			"div",
			{ class: "beside" },
			plot,
			new Table("Roofline", columns, rows, { sortBy: "Time" }).element,
		),
		note(
			"Host work of all threads and ranks, with nested events; larger points took longer. ",
			rows.length > MOST_POINTS && `The ${MOST_POINTS} longest events are drawn. `,
			roofNote(profile, "peak_flops", "flop/s"),
			roofNote(profile, "peak_bandwidth", "B/s"),
		),
	);
}
