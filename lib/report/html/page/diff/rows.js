// SPDX-License-Identifier: MIT
// The table of changes, which begins in the order of the text: failures, then the largest changes.
import { badge, html, keptMenu, nameOf, note, searchBox, section } from "../dom.js";
import { asCount, asShare, asTime, figure, formatOfKey } from "../figures.js";
import { Table } from "../table.js";
import { asChange, asTimeChange, secondsGained, shadeOf, verdictOf } from "./change.js";

/** @typedef {import("./change.js").ChangedRow} ChangedRow */
/** @typedef {import("../table.js").Column<ChangedRow>} ChangeColumn */

const CHANGES_PER_PAGE = 30;

/** @param {ChangedRow} row */
function titleOfChange({ kind, name }) {
	if (name === null) return `(whole ${kind})`;
	return kind === "event" ? name : `${name} (${kind})`;
}

/** @param {ChangedRow} row */
function verdictCell(row) {
	const { fails, pace_change: pace } = row;
	const mark = html("span", { class: "shade" });

	mark.style.setProperty("--own", `var(--${shadeOf(row)})`);
	return html(
		"span",
		{ class: "verdict" },
		mark,
		fails ? html("strong", {}, "FAILS") : verdictOf(row),
		pace !== null && `${asChange(pace)} at the pace of its quickest call`,
	);
}

/** @param {ChangedRow} row */
function changedCounts(row) {
	if (row.old_s === null || row.new_s === null) return [];
	return Object.entries(row.changed_counts).map(([key, count]) => {
		const format = /bytes|flops/.test(key) ? formatOfKey(key) : asCount;

		return `${key} ${figure(count.old, format)} → ${figure(count.new, format)}`;
	});
}

/** @param {import("./change.js").Comparison} comparison */
function changeColumns({ rows, sizes_differ: sizesDiffer }) {
	const label = (/** @type {ChangedRow} */ row) =>
		html("div", { class: "flagged" }, nameOf(titleOfChange(row)), ...row.flags.map(badge));
	const counts = (/** @type {ChangedRow} */ row) =>
		html("div", { class: "counts" }, ...changedCounts(row).map((text) => html("div", {}, text)));
	/** @type {(ChangeColumn | false)[]} */
	const columns = [
		{ title: "Event", value: titleOfChange, cell: label },
		rows.some(({ kind }) => kind === "stage") && {
			title: "Stage",
			value: (row) => row.stage,
			style: "aside",
		},
		{ title: "Verdict", value: (row) => (row.fails ? "fails" : row.verdict), cell: verdictCell },
		{ title: "Old", value: (row) => row.old_s, format: asTime },
		{ title: "New", value: (row) => row.new_s, format: asTime },
		{ title: "Difference", value: secondsGained, format: asTimeChange },
		{ title: "Change", value: (row) => row.change, format: asChange },
		rows[0].noise !== null && {
			title: "Noise",
			help: "The change that chance could explain",
			value: (row) => row.noise,
			format: asShare,
		},
		!sizesDiffer &&
			rows.some((row) => changedCounts(row).length) && {
				title: "Counts that changed",
				value: (row) => changedCounts(row)[0],
				cell: counts,
			},
	];

	return columns.flatMap((column) => column || []);
}

/** @param {import("./change.js").Comparison} comparison */
export function changesSection(comparison) {
	const { rows, sizes_differ: sizesDiffer } = comparison;
	const table = new Table("Changes", changeColumns(comparison), rows, {
		pageRows: CHANGES_PER_PAGE,
	});
	const changed = rows.filter(
		(row) =>
			row.kind === "run" || row.verdict !== "same" || (!sizesDiffer && changedCounts(row).length),
	);
	const choices = [
		{ title: "All rows", rows },
		{ title: "Changed rows", rows: changed },
	];
	let chosen = rows;
	/** @type {((name: string) => boolean) | null} */
	let wanted = null;
	const filter = () => table.setRows(chosen.filter((row) => wanted?.(titleOfChange(row)) ?? true));

	const choose = (/** @type {number} */ i) => {
		chosen = choices[i].rows;
		filter();
	};
	const titles = choices.map(({ title }) => title);
	const box = searchBox("Search rows", (matches) => {
		wanted = matches;
		filter();
	});

	return section(
		"changes",
		"Changes",
		[keptMenu("changes-rows", "Rows", titles, choose, true), box],
		table.element,
		note(
			"A time includes what is nested in it, and is wall time on the longest rank. ",
			rows.some(({ kind }) => kind === "device" || kind === "sampled") &&
				"Device times and sampled times are means over ranks. ",
			rows[0].noise !== null &&
				"Noise is a part of the shorter time: one of 50% covers a rise of 50%, or a fall of 33%. ",
			rows.some(({ verdict }) => verdict === "unclear") &&
				"Unclear is above the limit, but noise could explain it; more runs would tell. ",
			sizesDiffer && "Counts are left out, as they differ with the size.",
		),
	);
}
