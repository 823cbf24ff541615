// SPDX-License-Identifier: MIT
// Where the time goes at each size: one bar for a size, divided by event and by cause.
import { html, nameOf, note, section } from "../dom.js";
import { asShare, asTime } from "../figures.js";
import { sumOf } from "../profile.js";
import { CAUSES, curvesLink, fullTitleOf, idealOf, largestParts } from "./study.js";

/** @typedef {import("./study.js").Study} Study */
/** @typedef {{title: string, colour: string, seconds: number[], label?: Node}} Layer */

const MOST_LAYERS = 7;
const LEAST_LABELLED_SHARE = 0.12;

/**
 * A layer with what the others leave of each size's time.
 * @param {string} title
 * @param {string} colour
 * @param {number[]} totals
 * @param {Layer[]} others
 * @returns {Layer}
 */
function restLayer(title, colour, totals, others) {
	const seconds = totals.map((total, i) => total - sumOf(others, (it) => it.seconds[i]));

	return { title, colour, seconds: seconds.map((rest) => Math.max(0, rest)) };
}

/**
 * @param {Study} study
 * @param {number[]} totals
 */
function eventLayers(study, totals) {
	const layers = largestParts(study, MOST_LAYERS).map((row, i) => ({
		title: fullTitleOf(study, row),
		seconds: row.sizes.map((cell) => cell?.caused_s ?? 0),
		colour: `series${i}`,
		label: curvesLink(row, nameOf(fullTitleOf(study, row))),
	}));

	return [...layers, restLayer("(the rest)", "others", totals, layers)];
}

/**
 * A gain has no width of its own, but makes the ideal time narrower.
 * @param {Study} study
 * @param {number[]} totals
 */
function causeLayers(study, totals) {
	const cells = study.rows[0].sizes;
	const known = CAUSES.map((cause) => ({
		title: cause,
		colour: cause,
		seconds: cells.map((cell) => Math.max(0, cell?.[`${cause}_s`] ?? 0)),
	}));
	const unknown = cells.map((cell) =>
		cell?.waiting_s === null
			? Math.max(0, Number(cell.lost_s) - Number(cell.serial_s) - Number(cell.imbalance_s))
			: 0,
	);
	const losses = [
		...known,
		{ title: "waiting or transfer", colour: "series6", seconds: unknown },
	];

	return [restLayer("ideal time", "others", totals, losses), ...losses];
}

/**
 * @param {Study} study
 * @param {string} title
 * @param {Layer[]} layers
 * @param {number[]} totals
 */
function stackedChart(study, title, layers, totals) {
	const lengths = study.sizes.map((size, i) => totals[i] / idealOf(study, size));
	const longest = Math.max(...lengths) || 1;
	const shown = layers.filter((layer) => layer.seconds.some((part, i) => part > totals[i] / 1e3));
	const lines = study.sizes.flatMap((size, i) => {
		// Events that ran side by side add up to more than the run, and are narrowed to fit.
		const covered = sumOf(layers, (layer) => layer.seconds[i]) || 1;
		const pieces = shown.map(({ title: name, colour, seconds }) => {
			const share = seconds[i] / (totals[i] || 1);
			const width = ((seconds[i] / covered) * lengths[i]) / longest;
			const piece = html(
				"i",
				{
					class: colour,
					role: "img",
					title: `${name}: ${asTime(seconds[i])}, ${asShare(share)}`,
				},
				width >= LEAST_LABELLED_SHARE && html("b", {}, `${Math.round(100 * share)}%`),
			);

			piece.style.width = `${100 * width}%`;
			return piece;
		});

		return [
			nameOf(size.title),
			html("div", {}, ...pieces),
			html("span", {}, asTime(totals[i])),
		];
	});
	const keys = shown.map((layer) =>
		html("li", {}, html("i", { class: layer.colour }), layer.label ?? layer.title),
	);

	return html(
		"figure",
		{},
		html("h3", {}, title),
		html("div", { class: "stacks" }, ...lines),
		html("ul", { class: "legend" }, ...keys),
	);
}

/** @param {Study} study */
export function stacksSection(study) {
	const totals = study.rows[0].sizes.map((cell) => cell?.caused_s ?? 0);

	return section(
		"stacks",
		"Where the time goes",
		[],
		html(
			"div",
			{ class: "beside" },
			stackedChart(study, "By event", eventLayers(study, totals), totals),
			study.scaling && stackedChart(study, "By cause", causeLayers(study, totals), totals),
		),
		note(
			study.scaling === "strong" && "A bar is as long as time × processors. ",
			study.scaling && "With perfect scaling, each is as long as its baseline's. ",
			"Waiting counts for the event that causes it.",
		),
	);
}
