// SPDX-License-Identifier: MIT
// A sortable table. It holds one page of its rows at a time, so their number hardly matters.
import {
	FLAG_MEANINGS,
	badge,
	button,
	enable,
	fill,
	flagsOf,
	html,
	nameOf,
	spanning,
} from "./dom.js";
import { UNAVAILABLE, asCount, asShare, asTime, figure, formatOfKey } from "./figures.js";
import { wallOf } from "./profile.js";

/** @typedef {import("./profile.js").Row} Row */

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: T) => number | string | null | undefined} value by which it sorts
 * @property {import("./figures.js").Format} [format] of a number; without one the column is text
 * @property {(row: T) => import("./dom.js").Child} [cell]
 * @property {string} [help]
 * @property {string} [style] a class for its cells
 */

/**
 * @param {string} title
 * @param {string} key
 * @returns {Column<Record<string, any>>}
 */
export function metricColumn(title, key, help = key) {
	return { title, help, value: (row) => row[key], format: formatOfKey(key) };
}

/**
 * @param {string} title
 * @returns {Column<Row>}
 */
export function wallColumn(title) {
	const help = "The time with at least one thread in it, on the longest rank";

	return { title, help, value: wallOf, format: asTime };
}

/**
 * @param {string} title
 * @param {(row: Row) => Node} label
 * @returns {Column<Row>}
 */
export function nameColumn(title, label = (row) => nameOf(row.name)) {
	const cell = (/** @type {Row} */ row) =>
		html("div", { class: "flagged" }, label(row), ...flagsOf(row).map(badge));

	return { title, value: (row) => row.name, cell };
}

/**
 * @param {import("./profile.js").Profile} profile
 * @returns {Column<Row>[]}
 */
export function stageColumns(profile) {
	return profile.stages.length > 1
		? [{ title: "Stage", value: (row) => row.stage, style: "aside" }]
		: [];
}

/**
 * @template T
 * @param {string} title
 * @param {string} help
 * @param {(row: T) => number | null} value
 * @returns {Column<T>}
 */
export function shareColumn(title, help, value) {
	/** @param {T} row */
	function cell(row) {
		const bar = html(
			"span",
			{ class: "bar" },
			spanning(html("i"), 0, Math.min(value(row) ?? 0, 1)),
		);

		return html("div", { class: "share" }, figure(value(row), asShare), bar);
	}
	return { title, help, value, format: asShare, cell, style: "drawn" };
}

/** @param {Row[]} rows */
export function flagLegend(rows) {
	const flags = [...new Set(rows.flatMap(flagsOf))].sort();
	const items = flags.map((flag) => html("li", {}, badge(flag), FLAG_MEANINGS[flag]));

	return flags.length > 0 && html("ul", { class: "legend" }, ...items);
}

/** @template T */
export class Table {
	/**
	 * @param {string} label
	 * @param {Column<T>[]} columns
	 * @param {T[]} rows
	 * @param {{sortBy?: string, pageRows?: number, detail?: (row: T) => Node | null}} options
	 */
	constructor(label, columns, rows, { sortBy, pageRows = 10, detail } = {}) {
		this.columns = columns;
		this.rows = rows;
		this.sorted = rows;
		this.pageRows = pageRows;
		this.detail = detail;
		this.first = 0;
		this.order = columns.find((column) => column.title === sortBy);
		this.isDescending = true;
		this.head = html("tr");
		this.body = html("tbody");
		this.place = html("span", { role: "status" });
		this.back = button("Previous", () => this.turn(-1));
		this.next = button("Next", () => this.turn(1));
		this.pager = html("div", { class: "pager" }, this.place, this.back, this.next);

		const table = html(
			"table",
			{ "aria-label": label },
			html("thead", {}, this.head),
			this.body,
		);

		this.element = html(
			"div",
			{ class: "table" },
			html("div", { class: "scroll" }, table),
			this.pager,
		);
		this.setColumns(columns);
	}

	/** @param {Column<T>[]} columns */
	setColumns(columns) {
		this.columns = columns;
		fill(
			this.head,
			columns.map((column) => {
				const sorter = button(column.title, () => this.sortBy(column), {
					title: column.help ?? column.title,
				});

				return html("th", { scope: "col", class: this.classOf(column) }, sorter);
			}),
		);
		this.setRows(this.rows);
	}

	/** @param {Column<T>} column */
	classOf(column) {
		return `${column.format ? "number" : "text"} ${column.style ?? ""}`;
	}

	/** @param {Column<T>} column */
	sortBy(column) {
		this.isDescending = column === this.order ? !this.isDescending : Boolean(column.format);
		this.order = column;
		this.setRows(this.rows);
	}

	/**
	 * Rows without a value come last in either direction.
	 * @param {T[]} rows
	 */
	setRows(rows) {
		const sign = this.isDescending ? -1 : 1;
		const keyed = rows.map((row) => ({ row, key: this.order?.value(row) ?? null }));

		keyed.sort(({ key: a }, { key: b }) => {
			if (a === null || b === null) return Number(a === null) - Number(b === null);
			return a < b ? -sign : a > b ? sign : 0;
		});
		this.columns.forEach((column, i) => {
			this.head.cells[i].ariaSort =
				column !== this.order ? null : sign < 0 ? "descending" : "ascending";
		});
		this.rows = rows;
		this.sorted = keyed.map(({ row }) => row);
		this.first = 0;
		this.draw();
	}

	/** @param {number} pages */
	turn(pages) {
		const first = this.first + pages * this.pageRows;

		if (first < 0 || first >= this.rows.length) return;
		this.first = first;
		this.draw();
	}

	/**
	 * @param {Column<T>} column
	 * @param {T} row
	 */
	cellOf(column, row) {
		const value = column.value(row) ?? null;
		const content =
			column.cell?.(row) ||
			(typeof value === "string" ? nameOf(value) : figure(value, column.format ?? asCount));
		const isFaint = content === UNAVAILABLE || (value === 0 && !column.style);

		return html("td", { class: this.classOf(column) + (isFaint ? " faint" : "") }, content);
	}

	/** @param {T} row */
	lineOf(row) {
		const line = fill(
			html("tr"),
			this.columns.map((column) => this.cellOf(column, row)),
		);
		const opener = line.querySelector("button");

		opener?.addEventListener("click", () => {
			const isOpen = opener.ariaExpanded === "true";

			opener.ariaExpanded = String(!isOpen);
			if (isOpen) line.nextElementSibling?.remove();
			else
				line.after(
					html(
						"tr",
						{ class: "detail" },
						html("td", { colspan: this.columns.length }, this.detail?.(row)),
					),
				);
		});
		return line;
	}

	draw() {
		const count = this.rows.length;
		const end = Math.min(this.first + this.pageRows, count);

		fill(
			this.body,
			this.sorted.slice(this.first, end).map((row) => this.lineOf(row)),
		);
		this.place.textContent = count
			? `${asCount(this.first + 1)}–${asCount(end)} of ${asCount(count)}`
			: "No match";
		this.pager.hidden = count > 0 && count <= this.pageRows;
		enable(this.back, this.first > 0);
		enable(this.next, end < count);
	}
}
