// SPDX-License-Identifier: MIT
// The table of events.
import { follow, keep, kept } from "./address.js";
import { counterText, eventDetail, metricKeys } from "./detail.js";
import { html, keptMenu, nameOf, note, searchBox, section } from "./dom.js";
import { amountOf, asCount, asNumber, asShare, asTime, figure } from "./figures.js";
import { paceColumn } from "./pace.js";
import { over, printable, wallOf } from "./profile.js";
import {
	Table,
	flagLegend,
	metricColumn,
	nameColumn,
	shareColumn,
	stageColumns,
	wallColumn,
} from "./table.js";
import { transferColumns } from "./transfer.js";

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
 * @param {RowColumn[]} transfers
 */
function columnSets(profile, transfers) {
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
		paceColumn(profile.elapsed_s),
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
	const sets = new Map([["Overview", overview.concat(transfers).filter(hasData)]]);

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
		nameColumn("Event", (row) => html("button", { type: "button" }, nameOf(row.name))),
		...stageColumns(profile),
		hostColumn(metricColumn("Calls", "calls", "Outermost calls")),
		...timeColumns(profile).map(hostColumn),
		shareColumn("Share", "Its own part of all time", (/** @type {Row} */ row) =>
			!row.calls && row.device_calls ? null : over(row.derived.own_s, profile.times.whole_s),
		),
	];
}

/**
 * The controls that choose the table's rows. They give way to a link to an event that they hide.
 * @param {Profile} profile
 * @param {Table<Row>} table
 */
function eventFilters({ events, stages }, table) {
	/** @type {{home?: Row, matches?: ((name: string) => boolean) | null}} */
	const filter = {};
	const passes = (/** @type {Row} */ row) =>
		(!filter.home || row.home === filter.home) && (!filter.matches || filter.matches(row.name));
	const narrow = (/** @type {typeof filter} */ change) => {
		Object.assign(filter, change);
		table.setRows(events.filter(passes));
	};
	const names = ["All stages", ...stages.map((row) => row.name)];
	const controls = [
		stages.length > 1 &&
			keptMenu("events-stage", "Stage", names, (i) => narrow({ home: stages[i - 1] }), true),
		searchBox("Filter events", (matches) => narrow({ matches })),
	];

	function giveWay() {
		const [stage, name] = ["stage", "event"].map(kept);

		if (events.some((row) => row.name === name && row.stage === stage && !passes(row)))
			keep({ "events-stage": null, "filter-events": null }, false);
	}

	// After the search box, which also waits.
	queueMicrotask(() => follow(["stage", "event"], giveWay));
	return controls;
}

/** @param {Profile} profile */
export function eventsSection(profile) {
	const { events } = profile;

	if (!events.length) return false;

	const transfers = transferColumns(profile);
	const sets = columnSets(profile, transfers);
	const common = commonColumns(profile);
	const choices = [...sets.values()].map((set) => common.concat(set));
	const table = new Table("Events", choices[0], events, {
		sortBy: profile.goesByWall ? "Own wall" : "Self",
		pageRows: 20,
		address: (row) => ({ stage: row.stage, event: row.name }),
		detail: (row) => eventDetail(profile, row, transfers),
	});
	const tools = [
		keptMenu("events-columns", "Columns", [...sets.keys()], (i) => table.setColumns(choices[i])),
		...eventFilters(profile, table),
	];
	const help = note(
		profile.goesByWall
			? "Wall is the time with at least one thread in the event, on the longest rank; rates are over it. " +
					"Own wall leaves out nested events, and adds ranks. "
			: "Times add all threads and ranks; rates are over the longest thread. ",
		events.some((row) => row.mpi_wait_s !== undefined) &&
			"Waiting, an estimate, and transfer make up the time in MPI, summed over ranks. ",
		html("span", { class: "on-screen" }, "A name opens all of its figures."),
	);

	return section("events", "Events", tools, table.element, help, flagLegend(events));
}
