// SPDX-License-Identifier: MIT
// Ranks by event. A cell of several ranks shows their extremes, so that one slow rank stays in sight.
import { follow, kept } from "./address.js";
import {
	badge,
	button,
	enable,
	fill,
	html,
	keepFrom,
	keptMenu,
	nameOf,
	note,
	onKeys,
	section,
} from "./dom.js";
import { USES_OF_TIME, timeUseBar, timeUseText, usesIn } from "./efficiency.js";
import { asCount, asTime, counted } from "./figures.js";
import { HEAT_TIMES, heatCells, heatRows } from "./heatrows.js";
import { mostOf, printable } from "./profile.js";

/** @typedef {import("./heatrows.js").HeatCell} HeatCell */
/** @typedef {import("./heatrows.js").HeatRow} HeatRow */
/** @typedef {import("./profile.js").Profile} Profile */

const MOST_HEAT_COLUMNS = 64;
const ZOOMED_COLUMNS = 16;
const MOST_RANK_MARKS = 8;
const HEAT_COLOURS = ["Against the mean", "By time"];

/** A difference of less than this share of the run is never drawn in full colour. */
const LEAST_FULL_HEAT = 0.1;

class HeatMap {
	/**
	 * @param {Profile} profile
	 * @param {import("./profile.js").ByRank} run
	 */
	constructor(profile, { bin_ranks, bins }) {
		const binOf = (/** @type {number} */ rank) => Math.floor(rank / bin_ranks);
		const last = bins[bins.length - 1];

		this.profile = profile;
		this.binRanks = bin_ranks;
		this.runBins = new Map(bins.map((bin) => [binOf(bin.rank), bin]));
		this.begin = binOf(bins[0].rank) * bin_ranks;
		this.end = Math.max(binOf(last.rank) * bin_ranks + (last.ranks ?? 1), last.rank + 1);
		this.canZoom = this.end - this.begin > ZOOMED_COLUMNS * bin_ranks;
		this.columns = { first: 0, block: 1, count: 0 };
		/** @type {HeatRow[]} */
		this.rows = [];
		/** @type {(HeatCell | null)[][]} */
		this.cells = [];
		/** @type {HTMLElement[]} */
		this.strips = [];
		this.row = this.column = this.full = 0;
		this.isByTime = this.isZoomed = false;
		this.element = html("div", {
			class: "heat",
			role: "application",
			tabindex: 0,
			"aria-label": "Heat map of ranks by event",
		});
		this.readout = html("p", { class: "readout", role: "status" });
		this.legend = html("ul", { class: "legend" });
		this.reset = button("Reset zoom", () => keepFrom(this.element, { "heatmap-zoom": null }));
		this.element.addEventListener("pointermove", (event) => this.pointAt(event));
		this.element.addEventListener("click", (event) => this.pointAt(event) && this.choose());
		onKeys(this.element, {
			ArrowUp: () => this.climb(-1),
			ArrowDown: () => this.climb(1),
			ArrowLeft: () => this.step(-1),
			ArrowRight: () => this.step(1),
			Enter: () => this.choose(),
			Escape: () => this.reset.click(),
		});
		follow(
			["show", "colour", "zoom", "stage", "event", "rank"].map((key) => `heatmap-${key}`),
			() => this.show(),
		);
	}

	/** @param {number | null} zoom a rank that is to have a column of its own, if it can */
	columnsAround(zoom) {
		const { begin, end, binRanks } = this;
		const bins = Math.ceil((end - begin) / binRanks);
		const span = ZOOMED_COLUMNS * binRanks;

		if (zoom === null) {
			const block =
				binRanks * 2 ** Math.max(0, Math.ceil(Math.log2(bins / MOST_HEAT_COLUMNS)));

			return { first: begin, block, count: Math.ceil((end - begin) / block) };
		}

		const first = zoom - ((zoom - begin) % span);

		return { first, block: binRanks, count: Math.ceil(Math.min(span, end - first) / binRanks) };
	}

	/** Colours go by all ranks, so a zoom does not change them. */
	findFullHeat() {
		const all = { first: this.begin, block: this.end - this.begin, count: 1 };
		const reach = mostOf(this.rows, (row) => {
			const { least = row.mean, most = row.mean } = heatCells(row, all)[0] ?? {};

			return this.isByTime ? most : Math.max(most - row.mean, row.mean - least);
		});

		return Math.max(reach, this.isByTime ? 1e-9 : LEAST_FULL_HEAT * this.profile.elapsed_s);
	}

	show() {
		const zoom = parseInt(kept("heatmap-zoom") ?? "");
		const [stage, event] = [kept("heatmap-stage"), kept("heatmap-event")];

		this.isByTime = kept("heatmap-colour") === HEAT_COLOURS[1];
		this.isZoomed = this.canZoom && zoom >= this.begin && zoom < this.end;
		this.rows = heatRows(this.profile, kept("heatmap-show") === HEAT_TIMES[1]);
		this.columns = this.columnsAround(this.isZoomed ? zoom : null);
		this.cells = this.rows.map((row) => heatCells(row, this.columns));
		this.full = this.findFullHeat();
		enable(this.reset, this.isZoomed);
		this.draw();

		// An event that has no row falls back on its stage, and that on the run.
		const rowOf = (/** @type {string | null} */ name) =>
			this.rows.findIndex((row) => row.stage === stage && row.event === name);
		const row = Math.max(rowOf(event), rowOf(null), 0);
		const times = this.cells[row].map((cell) => cell?.most ?? 0);
		const rank = parseInt(kept("heatmap-rank") ?? "");

		if (!this.select(row, Math.floor((rank - this.columns.first) / this.columns.block)))
			this.select(row, times.indexOf(Math.max(...times)));
	}

	/** @param {MouseEvent} event */
	pointAt({ target }) {
		const row = this.strips.findIndex((strip) => strip === Object(target).parentNode);

		return row >= 0 && this.select(row, [...this.strips[row].children].indexOf(Object(target)));
	}

	/**
	 * Puts a cell of the present row in the address.
	 * @param {number} rank
	 * @param {boolean} isStep
	 */
	keepCell(rank, isStep) {
		const { stage, event } = this.rows[this.row];
		const place = { "heatmap-stage": stage, "heatmap-event": event, "heatmap-rank": rank };

		keepFrom(this.element, { ...place, "heatmap-zoom": this.canZoom ? rank : null }, isStep);
	}

	choose() {
		const { first, block } = this.columns;

		this.keepCell(
			this.cells[this.row][this.column]?.bin.rank ?? first + this.column * block,
			true,
		);
	}

	/** @param {number} rows */
	climb(rows) {
		this.select(this.row + rows, this.column);
		this.strips[this.row].children[this.column].scrollIntoView({ block: "nearest" });
	}

	/**
	 * Past the edge of a zoom, this goes on to the next ranks.
	 * @param {number} columns
	 */
	step(columns) {
		const rank = this.columns.first + (this.column + columns) * this.columns.block;

		if (!this.select(this.row, this.column + columns) && rank >= this.begin && rank < this.end)
			this.keepCell(rank, false);
	}

	/**
	 * @param {number} column
	 * @param {number} columns
	 */
	ranksAt(column, columns) {
		const first = this.columns.first + column * this.columns.block;
		const last = Math.min(first + columns * this.columns.block, this.end) - 1;

		return last > first ? `ranks ${first}–${last}` : `rank ${first}`;
	}

	/**
	 * @param {HeatRow} row
	 * @param {HeatCell} cell
	 */
	describe({ key, mean }, { least, most, ranks, bin }) {
		const what = key === "time_s" ? "" : " outside MPI";
		const { host, rank } = this.runBins.get(Math.floor(bin.rank / this.binRanks)) ?? {};
		const where = host && rank === bin.rank ? ` (on ${printable(host)})` : "";
		const against = `against a mean of ${asTime(mean)}`;
		const inMpi = key === "time_s" ? 0 : bin.time_s - bin.outside_mpi_s;

		if (this.columns.block === 1)
			return `${asTime(most)}${what}${where}, ${against}${inMpi > 0 ? `, and ${asTime(inMpi)} in MPI` : ""}`;

		// A bin of several ranks names only the one with the most work.
		const isNamed = !bin.ranks || key !== "time_s";
		const isSparse = ranks < this.columns.block;

		return (
			`${asTime(least)} to ${asTime(most)}${what}${isSparse ? ` on ${counted(ranks, "rank")}` : ""}, ${against}` +
			(isNamed && (most > least || isSparse) ? `; longest on rank ${bin.rank}${where}` : "")
		);
	}

	/**
	 * Gives false, and stays, if there is no such cell.
	 * @param {number} row
	 * @param {number} column
	 */
	select(row, column) {
		const [own, cell] = [this.rows[row], this.cells[row]?.[column]];

		if (cell === undefined) return false;
		Object.assign(this, { row, column });
		this.element.querySelector(".chosen")?.classList.remove("chosen");
		this.strips[row].children[column].classList.add("chosen");
		fill(this.readout, [
			...this.nameParts(own),
			...own.flags.map(badge),
			html(
				"span",
				{},
				`${this.ranksAt(column, 1)}: ${cell ? this.describe(own, cell) : "no figure"}.`,
				own.use && ` Over all ranks: ${timeUseText(own.use)}.`,
			),
		]);
		return true;
	}

	/** @param {HeatRow} row */
	nameParts({ title, stage }) {
		return [
			nameOf(title),
			this.profile.stages.length > 1 && stage !== null && html("small", {}, nameOf(stage)),
		];
	}

	/**
	 * @param {HeatRow} row
	 * @param {number} time
	 */
	colourOf(row, time) {
		const heat = (time - (this.isByTime ? 0 : row.mean)) / this.full;
		const percent = Math.round(100 * Math.min(Math.abs(heat), 1));

		return `color-mix(in srgb, var(--heat-${heat < 0 ? "less" : "more"}) ${percent}%, var(--well))`;
	}

	/**
	 * @param {HeatRow} row
	 * @param {HeatCell | null} cell
	 */
	drawCell(row, cell) {
		if (!cell) return html("span", { class: "heat-missing" });

		const { count, block } = this.columns;
		const element = html(
			"span",
			{},
			count <= ZOOMED_COLUMNS && block === 1 && asTime(cell.most),
		);
		const [top, bottom] = [cell.most, cell.least].map((time) => this.colourOf(row, time));

		element.style.background =
			top === bottom ? top : `linear-gradient(${top} 50%, ${bottom} 50%)`;
		return element;
	}

	/** @param {string} group */
	drawHeading(group) {
		const { first, block, count } = this.columns;
		const step = count > ZOOMED_COLUMNS ? Math.ceil(count / MOST_RANK_MARKS) : 1;
		const marks = Array.from({ length: count }, (_, i) =>
			html("span", {}, i % step === 0 && String(first + i * block)),
		);

		return html(
			"div",
			{ class: "heat-row heat-heading" },
			html("div", {}, html("b", {}, group), html("small", {}, "rank")),
			html("div", { class: step > 1 ? "heat-marks sparse" : "heat-marks" }, ...marks),
			html("span", {}, "Mean"),
			html("span", {}, "Use of time"),
		);
	}

	drawLegend() {
		const ends = this.isByTime
			? ["Time: 0", asTime(this.full)]
			: [`Against the row's mean: ${asTime(this.full)} less`, `${asTime(this.full)} more`];
		const ramp = html("i", { class: this.isByTime ? "heat-ramp" : "heat-ramp diverging" });
		const swatch = (/** @type {string} */ style, /** @type {string} */ text) =>
			html("li", {}, html("i", { class: style }), text);
		const { block, count } = this.columns;

		fill(this.legend, [
			this.isZoomed &&
				html("li", {}, html("strong", {}, `Zoomed to ${this.ranksAt(0, count)}`)),
			html("li", {}, ends[0], ramp, ends[1]),
			block > 1 &&
				html(
					"li",
					{},
					`A cell is ${asCount(block)} ranks: the longest above, the shortest below`,
				),
			this.cells.flat().includes(null) &&
				swatch("heat-missing", "Took no part, or too short to keep"),
			...usesIn(this.rows.map((row) => row.use)).map((key) =>
				swatch(`use-${key}`, USES_OF_TIME[key][0]),
			),
		]);
	}

	draw() {
		this.strips = this.rows.map((row, i) =>
			html(
				"div",
				{ class: "heat-cells" },
				...this.cells[i].map((cell) => this.drawCell(row, cell)),
			),
		);
		this.element.style.setProperty("--columns", String(this.columns.count));
		fill(
			this.element,
			this.rows.flatMap((row, i) => [
				row.group !== this.rows[i - 1]?.group && this.drawHeading(row.group),
				html(
					"div",
					{ class: "heat-row" },
					html("div", {}, ...this.nameParts(row)),
					this.strips[i],
					html("span", {}, asTime(row.mean)),
					row.use && timeUseBar(row.use),
				),
			]),
		);
		this.drawLegend();
	}
}

/**
 * @param {Profile} profile
 * @param {number} binRanks
 */
function notKeptByRank({ events }, binRanks) {
	const shown = events.filter((row) => row.by_rank).length;

	return [
		shown < events.length &&
			`The profile keeps each rank's time for ${asCount(shown)} of its ${counted(events.length, "event")}, the longest. `,
		binRanks > 1 &&
			`It keeps only the sum and extremes of every ${asCount(binRanks)} neighbours. `,
		"Waiting and transfer are estimated for a whole row, and not for each rank. ",
	];
}

/** @param {Profile} profile */
export function heatMapSection(profile) {
	if (!profile.by_rank)
		return (
			profile.ranks > 1 &&
			profile.runs.length > 1 &&
			section(
				"heatmap",
				"Heat map",
				[],
				note(
					"A merge of several runs does not keep each rank's time. Report one run alone for it.",
				),
			)
		);

	const map = new HeatMap(profile, profile.by_rank);
	const tools = [
		map.canZoom && map.reset,
		// The map follows their keys itself.
		keptMenu("heatmap-show", "Time to show", HEAT_TIMES, () => {}),
		keptMenu("heatmap-colour", "Colour of ranks", HEAT_COLOURS, () => {}),
	];

	return section(
		"heatmap",
		"Heat map",
		tools,
		map.legend,
		map.element,
		map.readout,
		note(
			"A rank with more time outside MPI than the others holds them up, and they wait for it in MPI calls. ",
			"Times include nested events, and a rank that took no part counts as 0 in the mean. ",
			...notKeptByRank(profile, map.binRanks),
			html(
				"span",
				{ class: "on-screen" },
				map.canZoom ? "Arrows move, and a click or Enter zooms in." : "Arrows move.",
			),
		),
	);
}
