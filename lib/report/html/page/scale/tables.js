// SPDX-License-Identifier: MIT
// The figures: one row at every size, and every stage or event at a chosen size.
import { fill, html, keptMenu, nameOf, note, searchBox, section } from "../dom.js";
import { asCount, asNumber, asShare, asTime } from "../figures.js";
import { Table, shareColumn } from "../table.js";
import { CAUSES, asLoss, curvesLink, fullTitleOf, isPart, plainTitleOf } from "./study.js";

/** @typedef {import("./study.js").Study} Study */
/** @typedef {import("./study.js").StudyRow} StudyRow */
/** @typedef {{row: StudyRow, size: number}} Entry */
/** @typedef {import("../table.js").Column<Entry>} EntryColumn */

const LEAST_LOSS_SHARE = 0.001;

/** @type {Record<string, string>} */
const CAUSE_MEANINGS = {
	serial: "Work that is done by one, repeated by all, or slower side by side",
	imbalance: "Waiting for the rank or thread with the most of this work",
	waiting: "Waiting in MPI that no uneven event explains",
	transfer: "The time that messages take",
};

/** @param {string} key */
function figureOf(key) {
	return (/** @type {Entry} */ { row, size }) => row.sizes[size]?.[key] ?? null;
}

/**
 * @param {Study} study
 * @param {string} title
 * @param {string} key
 * @param {string} help
 * @returns {EntryColumn}
 */
function lossColumn(study, title, key, help) {
	const value = figureOf(key);
	/** @param {Entry} entry */
	function cell(entry) {
		const loss = value(entry);
		const least = LEAST_LOSS_SHARE * Number(study.rows[0].sizes[entry.size]?.wall_s);

		return (
			loss !== null &&
			Math.abs(loss) < least &&
			html("span", { class: "slight" }, asLoss(loss))
		);
	}
	return { title, help, value, format: asLoss, cell };
}

/**
 * @param {Study} study
 * @returns {EntryColumn[]}
 */
function figureColumns(study) {
	const [wall, least, most] = ["wall_s", "min_wall_s", "max_wall_s"].map(figureOf);
	const hasRepeats = study.sizes.some((size) => size.runs > 1);
	/** @type {EntryColumn[]} */
	const repeats = [
		{
			title: "Spread",
			help: "The slowest run less the fastest, over the median",
			value: (it) =>
				most(it) ? (Number(most(it)) - Number(least(it))) / Number(wall(it)) : null,
			format: asShare,
		},
		{ title: "Runs", value: (it) => figureOf("runs")(it) ?? 0, format: asCount },
	];
	const againstIdeal = [
		shareColumn("Efficiency", "The ideal time over the time", figureOf("efficiency")),
		lossColumn(study, "Lost", "lost_s", "Beyond the ideal time, without nested events"),
		...CAUSES.map((cause) =>
			lossColumn(
				study,
				cause[0].toUpperCase() + cause.slice(1),
				`${cause}_s`,
				CAUSE_MEANINGS[cause],
			),
		),
	];

	return [
		{
			title: "Time",
			help: "The median wall time, with nested events",
			value: wall,
			format: asTime,
			cell: (it) => wall(it) === null && html("span", { class: "slight" }, "missing"),
		},
		...(hasRepeats ? repeats : []),
		{ title: "Speed-up", value: figureOf("speedup"), format: asNumber },
		...(study.scaling
			? againstIdeal
			: [
					lossColumn(
						study,
						"Added",
						"lost_s",
						"Beyond the first size, without nested events",
					),
				]),
	];
}

/**
 * @param {Study} study
 * @returns {EntryColumn}
 */
function sizeColumn({ sizes }) {
	return {
		title: "Size",
		value: (it) => it.size + 1,
		cell: (it) => nameOf(sizes[it.size].title),
	};
}

/** @param {Study} study */
export function sizesTable(study) {
	const columns = [sizeColumn(study), ...figureColumns(study)];
	const entriesOf = (/** @type {StudyRow} */ row) =>
		study.sizes.map((_, size) => ({ row, size }));
	const table = new Table("Sizes", columns, entriesOf(study.rows[0]), { pageRows: 25 });
	const title = html("h3");

	return {
		element: html("div", { class: "sizes" }, title, table.element),
		/** @param {StudyRow} row */
		show(row) {
			fill(title, [nameOf(fullTitleOf(study, row))]);
			table.setRows(entriesOf(row));
		},
	};
}

/**
 * @param {Study} study
 * @param {"Stages" | "Events"} title
 * @param {StudyRow[]} rows
 */
function rowsSection(study, title, rows) {
	const id = title.toLowerCase();
	const last = study.sizes.length - 1;
	/** @type {EntryColumn[]} */
	const stage = [{ title: "Stage", value: (it) => it.row.stage, style: "aside" }];
	/** @type {EntryColumn[]} */
	const columns = [
		{ title: "Name", value: (it) => plainTitleOf(it.row), cell: (it) => curvesLink(it.row) },
		...(study.hasStages && title === "Events" ? stage : []),
		sizeColumn(study),
		...figureColumns(study),
	];
	const table = new Table(
		title,
		columns,
		rows.map((row) => ({ row, size: last })),
		{ pageRows: 15 },
	);
	const everySize = [...study.sizes.keys()];
	const choices = [...everySize.map((size) => [size]).reverse(), everySize];
	const options = [...study.sizes.map((size) => size.title).reverse(), "All sizes"];
	let [matching, chosen] = [rows, choices[0]];
	const show = () =>
		table.setRows(matching.flatMap((row) => chosen.map((size) => ({ row, size }))));
	const search = searchBox(`Search ${id}`, (matches) => {
		matching = matches ? rows.filter((row) => matches(plainTitleOf(row))) : rows;
		show();
	});
	const choose = (/** @type {number} */ i) => {
		chosen = choices[i];
		show();
	};
	const sizes = keptMenu(`${id}-size`, "Size", options, choose, true);

	return section(
		id,
		title,
		[search, sizes],
		table.element,
		title === "Events" &&
			note(
				"Times include nested events. Losses do not, and include the waiting that an event causes elsewhere.",
			),
	);
}

/** @param {Study} study */
export function stageRowsSection(study) {
	const stages = study.rows.filter((row) => row.kind === "stage");

	return study.hasStages && rowsSection(study, "Stages", stages);
}

/** @param {Study} study */
export function eventRowsSection(study) {
	return rowsSection(study, "Events", study.rows.filter(isPart));
}
