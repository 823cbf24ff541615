// SPDX-License-Identifier: MIT
// A sortable table, whose order and page are kept in the address. On a screen it holds one page of
// its rows at a time, so their number hardly matters.
import { follow, kept, keyOfLabel } from "./address.js";
import {
	FLAG_MEANINGS,
	abridged,
	badge,
	button,
	enable,
	fill,
	flagsOf,
	html,
	keepFrom,
	nameOf,
	spanning,
} from "./dom.js";
import { UNAVAILABLE, asCount, asShare, asTime, counted, figure, formatOfKey } from "./figures.js";
import { isOnPaper, onPaper, packedRows } from "./paper.js";
import { wallOf } from "./profile.js";

/** @typedef {import("./profile.js").Row} Row */

const LONGEST_NAME = 120;
/** On paper, the rows after so many are plain text. */
const MOST_DRAWN_ROWS = 200;
const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });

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
	/** @param {Row} row */
	function cell(row) {
		const name = isOnPaper() ? nameOf(row.name) : label(row);
		const badges = flagsOf(row).map(badge);

		return badges.length ? html("div", { class: "flagged" }, name, ...badges) : name;
	}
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
		// Thousands of bars would take long to print.
		if (isOnPaper()) return null;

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

/**
 * @template T
 * @typedef {object} TableOptions
 * @property {string} [sortBy] the title of the column by which it falls until another is chosen
 * @property {number} [pageRows]
 * @property {(row: T) => Record<string, string | null>} [address] the keys and values that pick a
 *   row. The table then turns to that row's page, and marks it.
 * @property {(row: T) => Node | null} [detail] what stands below the picked row. The first
 *   button in a row picks it.
 */

/** @template T */
export class Table {
	/**
	 * @param {string} label which no other table of the page has
	 * @param {Column<T>[]} columns
	 * @param {T[]} rows
	 * @param {TableOptions<T>} options
	 */
	constructor(label, columns, rows, { sortBy, pageRows = 10, address, detail } = {}) {
		const pickKeys = address && rows.length ? Object.keys(address(rows[0])) : [];

		this.columns = columns;
		this.rows = rows;
		this.sorted = rows;
		this.allRows = rows.length;
		this.pageRows = pageRows;
		this.usualOrder = sortBy;
		this.address = address;
		this.detail = detail;
		this.sortKey = `${keyOfLabel(label)}-sort`;
		this.pageKey = `${keyOfLabel(label)}-page`;
		this.pickKeys = pickKeys;
		this.placeKeys = [this.pageKey, ...pickKeys.filter((key) => key !== "at")];
		this.page = 0;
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
			{ class: "table", "data-place": this.placeKeys.join(" ") },
			html("div", { class: "scroll" }, table),
			this.pager,
		);
		this.drawHead();
		follow([this.sortKey], () => this.setRows(this.rows));
		follow([this.pageKey, ...pickKeys], () => this.draw());
		onPaper(() => this.element.isConnected && this.setColumns(this.columns));
	}

	/** @param {Column<T>[]} columns */
	setColumns(columns) {
		this.columns = columns;
		this.drawHead();
		this.setRows(this.rows);
	}

	/** Chromium repeats the head on each sheet of paper only if it holds no buttons. */
	drawHead() {
		fill(
			this.head,
			this.columns.map((column) => {
				const sorter = isOnPaper()
					? html("span", {}, column.title)
					: button(column.title, () => this.sortBy(column), { title: column.help ?? column.title });

				return html("th", { scope: "col", class: this.classOf(column) }, sorter);
			}),
		);
	}

	/** @param {Column<T>} column */
	classOf(column) {
		return `${column.format ? "number" : "text"} ${column.style ?? ""}`;
	}

	/** The address has a title, after a minus if it falls. One that is not shown does not count. */
	order() {
		const titled = (/** @type {string | undefined} */ title) =>
			this.columns.find((column) => column.title === title);
		const wanted = kept(this.sortKey);
		const column = titled(wanted?.replace(/^-/, ""));

		return column
			? { column, isDescending: Boolean(wanted?.startsWith("-")) }
			: { column: titled(this.usualOrder), isDescending: true };
	}

	/**
	 * Leaves the picked row for a page, counted from 0.
	 * @param {number} page
	 * @param {import("./address.js").Changes} changes
	 */
	goTo(page, changes = {}) {
		// What is picked elsewhere stays so. With this section's "at" it would be picked here too.
		const staysAway = this.pickKeys.includes("at") && kept("event") !== null && !this.picked().length;
		const left = Object.fromEntries(this.placeKeys.map((key) => [key, null]));

		keepFrom(this.element, {
			...(staysAway ? { at: kept("at") } : left),
			[this.pageKey]: page ? page + 1 : null,
			...changes,
		});
	}

	/** @param {Column<T>} column */
	sortBy(column) {
		const order = this.order();
		const isDescending = column === order.column ? !order.isDescending : Boolean(column.format);

		this.goTo(0, { [this.sortKey]: (isDescending ? "-" : "") + column.title });
	}

	/**
	 * Rows without a value come last in either direction.
	 * @param {T[]} rows
	 */
	setRows(rows) {
		const order = this.order();
		const sign = order.isDescending ? -1 : 1;
		const keyed = rows.map((row) => ({ row, key: order.column?.value(row) ?? null }));

		keyed.sort(({ key: a }, { key: b }) => {
			if (a === null || b === null) return Number(a === null) - Number(b === null);
			if (typeof a === "string") return sign * NATURAL_ORDER.compare(a, String(b));
			return sign * (a - Number(b));
		});
		this.columns.forEach((column, i) => {
			this.head.cells[i].ariaSort =
				column !== order.column ? null : sign < 0 ? "descending" : "ascending";
		});
		this.rows = rows;
		this.sorted = keyed.map(({ row }) => row);
		this.draw();
	}

	/** @param {number} pages */
	turn(pages) {
		const page = this.page + pages;

		if (page >= 0 && page * this.pageRows < this.rows.length) this.goTo(page);
	}

	/** The rows that the address picks, in their order. */
	picked() {
		const { address, pickKeys } = this;
		const wanted = pickKeys.map(kept);

		if (!address || wanted.every((value) => value === null)) return [];
		return this.sorted.filter((row) => {
			const own = address(row);

			return pickKeys.every((key, i) => own[key] === wanted[i]);
		});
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
		const cell = html("td", { class: this.classOf(column) + (isFaint ? " faint" : "") }, content);
		const name = !column.format && column.style !== "prose" && cell.querySelector(".name");

		if (name && !isOnPaper()) name.textContent = abridged(name.textContent ?? "", LONGEST_NAME);
		return cell;
	}

	/**
	 * What cellOf shows, or the figure of what it draws.
	 * @param {Column<T>} column
	 * @param {T} row
	 */
	textOf(column, row) {
		const value = column.value(row) ?? null;
		const content = column.cell?.(row) || "";
		const parts = content instanceof HTMLElement ? [...content.childNodes] : [content];
		const text = parts.map((part) => (part instanceof Node ? part.textContent : part)).join(" ");

		return text.trim() || (typeof value === "string" ? value : figure(value, column.format ?? asCount));
	}

	/**
	 * A row, and below it its details if they are open.
	 * @param {T} row
	 * @param {boolean} isPicked
	 */
	linesOf(row, isPicked) {
		const line = fill(
			html("tr", isPicked ? { class: "picked" } : {}),
			this.columns.map((column) => this.cellOf(column, row)),
		);
		const opener = this.detail && line.querySelector("button");

		if (opener) {
			opener.ariaExpanded = String(isPicked);
			opener.addEventListener("click", () => this.toggle(row, line, isPicked));
		}
		if (!isPicked || !this.detail) return [line];

		const detail = html("td", { colspan: this.columns.length }, this.detail(row));

		return [line, html("tr", { class: "detail" }, detail)];
	}

	/**
	 * The row keeps the focus, and its place in the window though details above it may close.
	 * @param {T} row
	 * @param {HTMLElement} line
	 * @param {boolean} isOpen
	 */
	toggle(row, line, isOpen) {
		const { top } = line.getBoundingClientRect();

		this.goTo(this.page, isOpen ? {} : this.address?.(row));

		const lines = this.body.querySelectorAll(":scope > :not(.detail)");
		const redrawn = lines[this.sorted.indexOf(row) % this.pageRows];

		scrollBy(0, redrawn.getBoundingClientRect().top - top);
		redrawn.querySelector("button")?.focus({ preventScroll: true });
	}

	/**
	 * The page, counted from 0, of a picked row, or else the nearest to that in the address.
	 * @param {T[]} picked
	 */
	pageToShow(picked) {
		const wanted = (parseInt(kept(this.pageKey) ?? "") || 1) - 1;
		const last = Math.ceil(this.rows.length / this.pageRows) - 1;

		if (picked.length) return Math.floor(this.sorted.indexOf(picked[0]) / this.pageRows);
		return Math.max(0, Math.min(wanted, last));
	}

	draw() {
		const count = this.rows.length;
		const picked = this.picked();

		this.page = this.pageToShow(picked);

		const first = isOnPaper() ? 0 : this.page * this.pageRows;
		const end = isOnPaper() ? count : Math.min(first + this.pageRows, count);
		const range = `${asCount(first + 1)}–${asCount(end)} of ${asCount(count)}`;
		const rest = `Filtered to ${counted(count, "row")}`;
		const shown = this.sorted.slice(first, end);
		const plain = shown.splice(Math.max(MOST_DRAWN_ROWS, shown.indexOf(picked[0]) + 1));

		fill(this.body, [
			...shown.flatMap((row) => this.linesOf(row, picked.includes(row))),
			...packedRows(
				plain.map((row) => this.columns.map((column) => this.textOf(column, row))),
				this.columns.map((column) => this.classOf(column)),
			),
		]);
		this.place.textContent = !count ? "No match" : isOnPaper() ? rest : range;
		this.pager.hidden = count > 0 && (isOnPaper() ? count >= this.allRows : count <= this.pageRows);
		enable(this.back, first > 0);
		enable(this.next, end < count);
	}
}
