// SPDX-License-Identifier: MIT
// The table of events, and their spread over ranks.
import { histogram } from "./chart.js";
import { facts, html, menu, nameOf, note, searchBox, section, spanning } from "./dom.js";
import { amountOf, asCount, asNumber, asShare, asTime, figure, formatOfKey } from "./figures.js";
import { historyChart, rankChart } from "./parallel.js";
import { mostOf, over, printable, wallOf } from "./profile.js";
import {
	Table,
	flagLegend,
	metricColumn,
	nameColumn,
	shareColumn,
	stageColumns,
	wallColumn,
} from "./table.js";

/** @typedef {import("./profile.js").Profile} Profile */
/** @typedef {import("./profile.js").Row} Row */
/** @typedef {import("./table.js").Column<Row>} RowColumn */

/** Which menu entry shows a metric. The last takes whatever the others leave. */
const METRIC_GROUPS = {
	"Time per call": /^(min|max|stddev|p\d+)_s$/,
	"Threads and work": /thread|^team_|^reentries$|^flops|^bytes$/,
	Messages: /mpi_|_sent$|_received$/,
	"Collectives and I/O": /^reductions$|^collective|^rma_|^io_/,
	Device: /^device_/,
	Memory: /^memory_/,
	Other: /^(?!calls$|time_s$|wall_s$|self_s$|imbalance$|.*rank)/,
};

/** @param {Row} row */
function metricKeys(row) {
	return Object.keys(row).filter(
		(key) => key !== "class" && (typeof row[key] === "number" || row[key] === null),
	);
}

/**
 * @param {Row} row
 * @param {number | null} rate over its wall time
 * @param {string} unit
 */
export function rateText(row, rate, unit) {
	return (rate && row.flags.includes("bounded") ? "<" : "") + figure(rate, amountOf(unit));
}

/**
 * @param {string} title
 * @param {string} key
 * @param {string} unit
 * @returns {RowColumn}
 */
export function rateColumn(title, key, unit) {
	const value = (/** @type {Row} */ row) => over(row[key] || null, wallOf(row));

	return {
		title,
		help: `${key} over the wall time`,
		value,
		format: amountOf(unit),
		cell: (row) => rateText(row, value(row), unit),
	};
}

/**
 * Device work has a row of no calls, whose host times are not 0 but undefined.
 * @param {RowColumn} column
 * @returns {RowColumn}
 */
function hostColumn(column) {
	return {
		...column,
		value: (row) => (!row.calls && row.device_calls ? null : column.value(row)),
	};
}

/**
 * @param {Row} row
 * @param {string} name
 */
function counterText(row, name) {
	const calls =
		row.counter_calls && Object.hasOwn(row.counter_calls, name) && row.counter_calls[name];

	if (row.counters[name] === null) return "unavailable";
	return asCount(row.counters[name]) + (calls ? ` in ${asCount(calls)} of the calls` : "");
}

/**
 * @param {Profile} profile
 * @returns {RowColumn[]}
 */
function counterColumns({ counters, events }) {
	/** @type {RowColumn[]} */
	const ratios = Object.keys(events[0].ratios ?? {}).map((key) => ({
		title: key,
		value: (row) => row.ratios[key],
		format: key.endsWith("_rate") ? asShare : asNumber,
	}));
	/** @type {RowColumn[]} */
	const sums = counters.map((name) => ({
		title: printable(name),
		value: (row) => row.counters[name],
		format: asCount,
		cell: (row) => counterText(row, name),
	}));

	return sums.concat(ratios);
}

/**
 * The sets of columns that have something to show, by their names.
 * @param {Profile} profile
 */
function columnSets(profile) {
	const { events } = profile;
	const hasData = (/** @type {RowColumn} */ column) => events.some(column.value);
	const keys = new Set(events.flatMap(metricKeys));
	/** @type {RowColumn[]} */
	const overview = [
		{
			title: "Imbalance",
			help: "The longest thread over the mean, where threads ran side by side",
			value: (row) => row.derived.imbalance || null,
			format: asNumber,
		},
		{
			title: "Per call",
			help: "The mean",
			value: (row) => over(row.time_s, row.calls),
			format: asTime,
		},
		rateColumn("Flop rate", "flops", "flop/s"),
		rateColumn("Bandwidth", "bytes", "B/s"),
		metricColumn("Device time", "device_time_s"),
		{
			title: "Device rate",
			help: "device_flops over device_time_s",
			value: (row) => over(row.device_flops || null, row.device_time_s),
			format: amountOf("flop/s"),
		},
	];
	const sets = new Map([["Overview", overview.filter(hasData)]]);

	for (const [title, pattern] of Object.entries(METRIC_GROUPS)) {
		const taken = [...keys].filter((key) => pattern.test(key) && keys.delete(key));
		const columns = taken
			.map((key) => metricColumn(key.replace(/_s$/, "").replaceAll("_", " "), key))
			.filter(hasData);

		if (columns.length) sets.set(title, columns);
	}
	if (profile.counters.length) sets.set("Counters", counterColumns(profile));
	return sets;
}

/** @param {Row} row */
function eventDetail(row) {
	/** @type {[string, string][]} */
	const pairs = metricKeys(row)
		.filter((key) => row[key] !== 0 || key.endsWith("_rank"))
		.map((key) => [key, figure(row[key], formatOfKey(key))]);

	for (const name of Object.keys(row.counters))
		pairs.push([printable(name), counterText(row, name)]);
	if (row.class !== null) pairs.unshift(["class", row.class]);
	return html(
		"div",
		{},
		html("h3", {}, nameOf(row.name)),
		facts(pairs),
		row.histogram.length > 0 &&
			histogram("Time per call", row.histogram, (ns) => asTime(ns / 1e9), "call"),
		row.history && historyChart(row.history),
		row.by_rank && rankChart(row.by_rank),
	);
}

/**
 * @param {Profile} profile
 * @returns {RowColumn[]}
 */
function timeColumns({ events, goesByWall }) {
	const time = metricColumn("Time", "time_s", "With nested events, summed over threads");
	const self = metricColumn("Self", "self_s", "Without nested events, summed over threads");

	if (!goesByWall)
		return events.some((row) => row.wall_s < row.max_thread_s)
			? [time, wallColumn("Wall"), self]
			: [time, self];
	return [
		{ ...time, title: "Time sum" },
		wallColumn("Wall"),
		{
			title: "Own wall",
			help: "The wall time without nested events, summed over ranks",
			value: (row) => row.derived.own_s,
			format: asTime,
		},
	];
}

/** @param {Profile} profile */
function commonColumns(profile) {
	return [
		nameColumn("Event", (row) =>
			html("button", { type: "button", "aria-expanded": "false" }, nameOf(row.name)),
		),
		...stageColumns(profile),
		hostColumn(metricColumn("Calls", "calls", "Outermost calls")),
		...timeColumns(profile).map(hostColumn),
		shareColumn("Share", "Its own part of all time", (/** @type {Row} */ row) =>
			!row.calls && row.device_calls ? null : over(row.derived.own_s, profile.times.whole_s),
		),
	];
}

/** @param {Profile} profile */
export function eventsSection(profile) {
	const { events, stages } = profile;

	if (!events.length) return false;

	const sets = columnSets(profile);
	const common = commonColumns(profile);
	const choices = [...sets.values()].map((set) => common.concat(set));
	const table = new Table("Events", choices[0], events, {
		sortBy: profile.goesByWall ? "Own wall" : "Self",
		pageRows: 20,
		detail: eventDetail,
	});
	/** @type {{stage?: Row, matches?: ((name: string) => boolean) | null}} */
	const filter = {};
	const narrow = (/** @type {typeof filter} */ change) => {
		const { stage, matches } = Object.assign(filter, change);

		table.setRows(
			events.filter(
				(row) => (!stage || row.home === stage) && (!matches || matches(row.name)),
			),
		);
	};
	const tools = [
		menu("Columns", [...sets.keys()], (i) => table.setColumns(choices[i])),
		stages.length > 1 &&
			menu("Stage", ["All stages", ...stages.map((row) => row.name)], (i) =>
				narrow({ stage: stages[i - 1] }),
			),
		searchBox("Filter events", (matches) => narrow({ matches })),
	];
	const help = note(
		profile.goesByWall
			? "Wall is the time with at least one thread in the event, on the longest rank; rates are over it. " +
					"Own wall leaves out nested events, and adds ranks. "
			: "Times add all threads and ranks; rates are over the longest thread. ",
		"A name opens all of its figures.",
	);

	return section("events", "Events", tools, table.element, help, flagLegend(events));
}

/**
 * @param {Row[]} rows
 * @returns {RowColumn}
 */
function spreadColumn(rows) {
	const most = mostOf(rows, (row) => row.max_rank_s);

	/** @param {Row} row */
	function cell(row) {
		const [min, mean, max] = [row.min_rank_s, row.mean_rank_s, row.max_rank_s].map(
			(time) => time / most,
		);
		const parts = [
			spanning(html("i"), 0, min),
			spanning(html("b"), min, max),
			spanning(html("u"), mean, mean),
		];

		return html(
			"span",
			{
				class: "spread",
				role: "img",
				"aria-label": `max less mean: ${asTime(row.max_rank_s - row.mean_rank_s)}`,
			},
			...parts,
		);
	}
	return {
		title: "Spread",
		help: "Sorts by max less mean",
		value: (row) => row.max_rank_s - row.mean_rank_s,
		format: asTime,
		cell,
		style: "drawn",
	};
}

/**
 * Null where it was in MPI, but the share is unknown.
 * @param {Row} row
 */
function mpiShareOf(row) {
	return row.derived.mpiShare || (row.mpi_time_s ? null : 0);
}

/** @param {Profile} profile */
export function ranksSection(profile) {
	/** @type {Row[]} */
	const wholes = profile.stages.map((stage) => ({
		...stage,
		stage: stage.name,
		name: "(whole stage)",
	}));
	const rows = wholes.concat(profile.events).filter((row) => row.max_rank_s > 0);

	if (profile.ranks <= 1 || !rows.length) return false;

	/** @type {RowColumn[]} */
	const columns = [
		nameColumn("Event"),
		...stageColumns(profile),
		metricColumn("Ranks", "ranks", "How many took part"),
		metricColumn("Min", "min_rank_s"),
		metricColumn("Mean", "mean_rank_s"),
		metricColumn("Max", "max_rank_s"),
		spreadColumn(rows),
		metricColumn("Imbalance", "imbalance", "Max over mean"),
		{ ...metricColumn("Slowest", "slowest_rank", "The rank with most time outside MPI, if one stands out"), style: "rank" },
		{ title: "In MPI", value: mpiShareOf, format: asShare },
		{
			title: "Waiting",
			help: "An estimate of the share of its time in which it waited for another rank",
			value: (row) => over((mpiShareOf(row) ?? NaN) * row.mpi_wait_s || null, row.mpi_time_s),
			format: asShare,
		},
	];
	const help = note(
		"The solid part of a bar runs from the fastest rank to the slowest, with a tick at the mean. ",
		"Ranks that wait for each other take equally long, so look for the cause in events with no time in MPI.",
	);

	return section(
		"ranks",
		"Ranks",
		[],
		profile.by_rank && rankChart(profile.by_rank),
		new Table("Ranks", columns, rows, { sortBy: "Max", pageRows: 12 }).element,
		help,
	);
}
