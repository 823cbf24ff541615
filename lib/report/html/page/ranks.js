// SPDX-License-Identifier: MIT
// The spread of stages and events over ranks.
import { html, note, section, spanning } from "./dom.js";
import { asShare, asTime } from "./figures.js";
import { rankChart } from "./parallel.js";
import { mostOf, over } from "./profile.js";
import { Table, metricColumn, nameColumn, stageColumns } from "./table.js";

/** @typedef {import("./profile.js").Profile} Profile */
/** @typedef {import("./profile.js").Row} Row */
/** @typedef {import("./table.js").Column<Row>} RowColumn */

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

/** @param {Row} row */
function waitingShareOf(row) {
	const [inMpi, waiting] = [mpiShareOf(row), over(row.mpi_wait_s, row.mpi_time_s)];

	return inMpi === null || waiting === null ? null : inMpi * waiting;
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
			value: waitingShareOf,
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
		new Table("Ranks", columns, rows, {
			sortBy: "Max",
			pageRows: 12,
			address: (row) => ({ at: "ranks", stage: row.stage, event: row.home ? row.name : null }),
		}).element,
		help,
	);
}
