// SPDX-License-Identifier: MIT
// All that is known of one event, which opens below its row.
import { histogram } from "./chart.js";
import { facts, html, linkWith, nameOf, note } from "./dom.js";
import { asCount, asShare, asTime, figure, formatOfKey } from "./figures.js";
import { paceChart } from "./pace.js";
import { rankChart } from "./parallel.js";
import { printable } from "./profile.js";
import { nameOfSpot, shareOfSpot, whereOf } from "./spots.js";

/** @typedef {import("./profile.js").Row} Row */

const MOST_OWN_SPOTS = 5;

/** @param {Row} row */
export function metricKeys(row) {
	return Object.keys(row).filter(
		(key) => key !== "class" && (typeof row[key] === "number" || row[key] === null),
	);
}

/**
 * @param {Row} row
 * @param {string} name
 */
export function counterText(row, name) {
	const calls =
		row.counter_calls && Object.hasOwn(row.counter_calls, name) && row.counter_calls[name];

	if (row.counters[name] === null) return "unavailable";
	return asCount(row.counters[name]) + (calls ? ` in ${asCount(calls)} of the calls` : "");
}

/**
 * The largest of an event's hot spots or callers.
 * @param {string} title
 * @param {string} at the section that has them all
 * @param {import("./profile.js").Spot[]} spots of all events
 * @param {Row} row
 */
function ownSpots(title, at, spots, { stage, name }) {
	const own = spots
		.filter((spot) => spot.stage === stage && spot.event === name)
		.sort((a, b) => b.time_s - a.time_s);
	const items = own.slice(0, MOST_OWN_SPOTS).map((spot) =>
		html(
			"li",
			{},
			html("b", {}, asTime(spot.time_s)),
			html("b", {}, figure(shareOfSpot(spot), asShare)),
			html("span", {}, nameOf(nameOfSpot(spot)), " ", html("small", {}, whereOf(spot))),
		),
	);
	const rest = own.length - items.length;

	return (
		own.length > 0 &&
		html(
			"figure",
			{ class: "own-spots" },
			html("figcaption", {}, title),
			html("ul", {}, ...items),
			rest > 0 && note(linkWith({ at, stage, event: name }, `${asCount(rest)} more`)),
		)
	);
}

/**
 * @param {import("./profile.js").Profile} profile
 * @param {Row} row
 * @param {import("./table.js").Column<Row>[]} derived columns whose figures come first
 */
export function eventDetail({ hotspots = [], mpi_callers: callers = [], elapsed_s }, row, derived) {
	/** @type {[string, string][]} */
	const pairs = row.class === null ? [] : [["class", row.class]];

	for (const { title, value, format = asCount } of derived)
		if (value(row) !== null) pairs.push([title, format(Number(value(row)))]);
	for (const key of metricKeys(row))
		if (row[key] !== 0 || key.endsWith("_rank")) pairs.push([key, figure(row[key], formatOfKey(key))]);
	for (const name of Object.keys(row.counters))
		pairs.push([printable(name), counterText(row, name)]);
	return html(
		"div",
		{},
		html("h3", {}, nameOf(row.name)),
		facts(pairs),
		html(
			"div",
			{ class: "figures" },
			row.history && paceChart(row.history, elapsed_s),
			row.histogram.length > 0 &&
				histogram("Time per call", row.histogram, (ns) => asTime(ns / 1e9), "call"),
			row.by_rank && rankChart(row.by_rank),
			ownSpots("Hot spots in its own time", "hotspots", hotspots, row),
			ownSpots("Called from", "callers", callers, row),
		),
	);
}
