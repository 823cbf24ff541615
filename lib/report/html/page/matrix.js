// SPDX-License-Identifier: MIT
// Who sent how much to whom. Of many ranks, a cell is a block of them, which can be zoomed into.
import { follow, kept } from "./address.js";
import { histogram } from "./chart.js";
import {
	assign,
	button,
	enable,
	fill,
	html,
	keepFrom,
	keptMenu,
	note,
	onKeys,
	section,
	svg,
} from "./dom.js";
import { asByteRate, asBytes, asCount, counted } from "./figures.js";
import { mostOf, over, sumOf } from "./profile.js";
import { Table, metricColumn } from "./table.js";

/** @typedef {import("./profile.js").Peer} Peer */

/**
 * A square of the matrix: its first sender and receiver, the ranks along one side of a cell, and
 * the cells along one side of it.
 * @typedef {{from: number, to: number, block: number, side: number}} Square
 */

/** @typedef {{bytes: number, messages: number}} Traffic */
/** @typedef {{rank: number, from: Traffic, to: Traffic}} RankTotals what it sent, and was sent */

const MOST_CELLS = 32;
const SIDE = 352;
const MARGIN = 54;
const TOTALS_PX = 40;
const PALEST = 0.15;

/** @param {Peer[]} peers */
function totalsByRank(peers) {
	/** @type {Map<number, RankTotals>} */
	const totals = new Map();

	for (const peer of peers)
		for (const end of /** @type {const} */ (["from", "to"])) {
			const own = totals.get(peer[end]) ?? {
				rank: peer[end],
				from: { bytes: 0, messages: 0 },
				to: { bytes: 0, messages: 0 },
			};

			own[end].bytes += peer.bytes;
			own[end].messages += peer.messages;
			totals.set(own.rank, own);
		}
	return [...totals.values()].sort((a, b) => a.rank - b.rank);
}

/** @param {Traffic} traffic */
function trafficText({ bytes, messages }) {
	return `${asBytes(bytes)} in ${counted(messages, "message")}`;
}

class Matrix {
	/**
	 * @param {Peer[]} peers
	 * @param {number} ranks
	 */
	constructor(peers, ranks) {
		this.peers = peers;
		this.ranks = ranks;
		/** @type {"bytes" | "messages"} */
		this.measure = "bytes";
		this.totals = totalsByRank(peers);

		const block = 2 ** Math.max(0, Math.ceil(Math.log2(ranks / MOST_CELLS)));

		this.whole = this.square = { from: 0, to: 0, block, side: Math.ceil(ranks / block) };
		/** @type {Record<"from" | "to", Traffic[]>} The totals of each row and column. */
		this.margins = { from: [], to: [] };
		/** @type {Map<number, Peer>} */
		this.cells = new Map();
		this.side = this.row = this.column = 0;
		this.outline = svg("rect", { class: "outline" });
		this.picture = svg("svg", {
			viewBox: `${-MARGIN} ${-MARGIN} ${SIDE + MARGIN + TOTALS_PX} ${SIDE + MARGIN + TOTALS_PX}`,
			"aria-hidden": "true",
		});
		this.element = html(
			"div",
			{
				class: "matrix",
				role: "application",
				tabindex: 0,
				"aria-label": "Communication matrix",
			},
			this.picture,
		);
		this.readout = html("p", { class: "readout", role: "status" });
		this.scale = html("p", { class: "scale" });
		this.sums = note();
		this.caption = html("h3");
		this.reset = button("Reset zoom", () => keepFrom(this.element, { "matrix-zoom": null }));
		this.picture.addEventListener("pointermove", (event) => this.pointAt(event));
		this.picture.addEventListener("click", (event) => this.pointAt(event) && this.zoom());
		onKeys(this.element, {
			ArrowUp: () => this.select(this.row - 1, this.column),
			ArrowDown: () => this.select(this.row + 1, this.column),
			ArrowLeft: () => this.select(this.row, this.column - 1),
			ArrowRight: () => this.select(this.row, this.column + 1),
			Enter: () => this.zoom(),
			Escape: () => this.reset.click(),
		});
		follow(["matrix-zoom", "matrix-sender"], () => this.show(this.keptSquare()));
	}

	/** The address has the first sender, the first receiver, and how many ranks of each. */
	keptSquare() {
		const parts = /^(\d+)-(\d+)-(\d+)$/.exec(kept("matrix-zoom") ?? "") ?? [];
		const [, from, to, span] = Array.from(parts, Number);
		const side = Math.min(span, MOST_CELLS);
		const isSquare =
			Math.max(from, to) < this.ranks &&
			span <= this.whole.block &&
			Number.isInteger(Math.log2(span));

		return isSquare ? { from, to, block: span / side, side } : this.whole;
	}

	/** @param {MouseEvent} event */
	pointAt(event) {
		const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
			this.picture.getScreenCTM()?.inverse(),
		);

		return this.select(Math.floor((y * this.side) / SIDE), Math.floor((x * this.side) / SIDE));
	}

	zoom() {
		const { from, to, block } = this.square;

		if (block > 1)
			keepFrom(this.element, {
				"matrix-zoom": `${from + this.row * block}-${to + this.column * block}-${block}`,
			});
	}

	/**
	 * @param {number} row
	 * @param {number} column
	 */
	boxOf(row, column) {
		const size = SIDE / this.side;

		return { x: column * size, y: row * size, width: size - 1, height: size - 1 };
	}

	/** @param {number} first */
	ranksFrom(first, count = this.square.block) {
		const last = Math.min(first + count, this.ranks) - 1;

		return last > first ? `ranks ${first}–${last}` : `rank ${first}`;
	}

	/**
	 * Gives false, and stays, if there is no such cell.
	 * @param {number} row
	 * @param {number} column
	 */
	select(row, column) {
		const from = this.square.from + row * this.square.block;
		const to = this.square.to + column * this.square.block;
		const cell = this.cells.get(row * this.side + column);
		const traffic = cell ? trafficText(cell) : "none listed";

		if (
			Math.min(row, column) < 0 ||
			Math.max(row, column) >= this.side ||
			Math.max(from, to) >= this.ranks
		)
			return false;
		Object.assign(this, { row, column });
		assign(this.outline, this.boxOf(row, column));
		this.readout.textContent = `From ${this.ranksFrom(from)} to ${this.ranksFrom(to)}: ${traffic}`;
		this.sums.textContent =
			`In all, ${this.ranksFrom(from)} sent ${trafficText(this.margins.from[row])}, ` +
			`and ${this.ranksFrom(to)} received ${trafficText(this.margins.to[column])}.`;
		return true;
	}

	/**
	 * What each row sent to any rank, or each column received from any.
	 * @param {"from" | "to"} end
	 */
	marginOf(end) {
		const sums = Array.from({ length: this.side }, () => ({ bytes: 0, messages: 0 }));

		for (const own of this.totals) {
			const sum = sums[Math.floor((own.rank - this.square[end]) / this.square.block)];

			if (!sum) continue;
			sum.bytes += own[end].bytes;
			sum.messages += own[end].messages;
		}
		return sums;
	}

	/** @param {Square} square */
	show(square) {
		const { side } = square;

		Object.assign(this, { square, side });
		this.margins = { from: this.marginOf("from"), to: this.marginOf("to") };
		this.cells.clear();
		for (const peer of this.peers) {
			const from = Math.floor((peer.from - square.from) / square.block);
			const to = Math.floor((peer.to - square.to) / square.block);
			const { bytes = 0, messages = 0 } = this.cells.get(from * side + to) ?? {};

			if (Math.min(from, to) >= 0 && Math.max(from, to) < side)
				this.cells.set(from * side + to, {
					from,
					to,
					bytes: bytes + peer.bytes,
					messages: messages + peer.messages,
				});
		}

		const cells = [...this.cells.values()].sort((a, b) => b[this.measure] - a[this.measure]);
		const row = Math.floor(
			(parseInt(kept("matrix-sender") ?? "") - square.from) / square.block,
		);
		const busiest = cells.find((cell) => cell.from === row) ?? cells[0];

		enable(this.reset, square !== this.whole);
		this.draw();
		this.select(busiest?.from ?? 0, busiest?.to ?? 0);
	}

	labels() {
		const { square, side } = this;
		const step = 2 ** Math.max(0, Math.ceil(Math.log2(side / 8)));
		const labels = [
			svg("text", { x: SIDE / 2, y: -28, "text-anchor": "middle" }, "to rank"),
			svg(
				"text",
				{ x: -SIDE / 2, y: -38, "text-anchor": "middle", transform: "rotate(-90)" },
				"from rank",
			),
		];

		for (let i = 0; i < side; i += step) {
			const middle = ((i + 0.5) * SIDE) / side;
			const [from, to] = [square.from, square.to].map((first) => first + i * square.block);

			if (to < this.ranks)
				labels.push(svg("text", { x: middle, y: -7, "text-anchor": "middle" }, String(to)));
			if (from < this.ranks)
				labels.push(
					svg("text", { x: -6, y: middle + 4, "text-anchor": "end" }, String(from)),
				);
		}
		return svg("g", { class: "axes" }, ...labels);
	}

	/** A bar to the right of each row, and one below each column, all on one scale. */
	marginBars() {
		const { from, to } = this.margins;
		const most = mostOf(from.concat(to), (sum) => sum[this.measure]);
		const length = (/** @type {Traffic} */ sum) =>
			(TOTALS_PX - 8) * (over(sum[this.measure], most) ?? 0);
		const start = SIDE + 6;

		return svg(
			"g",
			{ class: "axes totals" },
			svg("text", { x: start, y: -7 }, "sent"),
			svg("text", { x: -4, y: start + 12, "text-anchor": "end" }, "received"),
			...from.map((sum, i) =>
				svg("rect", { ...this.boxOf(i, 0), x: start, width: length(sum) }),
			),
			...to.map((sum, i) =>
				svg("rect", { ...this.boxOf(0, i), y: start, height: length(sum) }),
			),
		);
	}

	draw() {
		const { from, to, block, side } = this.square;
		const [senders, receivers] = [from, to].map((first) => this.ranksFrom(first, block * side));
		const cells = [...this.cells.values()];
		const most = mostOf(cells, (cell) => cell[this.measure]);
		const boxes = cells.map((cell) => {
			const opacity = PALEST + (1 - PALEST) * (over(cell[this.measure], most) ?? 0);

			return svg("rect", { class: "cell", opacity, ...this.boxOf(cell.from, cell.to) });
		});

		fill(this.picture, [
			svg("rect", { class: "ground", width: SIDE - 1, height: SIDE - 1 }),
			...boxes,
			this.labels(),
			this.marginBars(),
			this.outline,
		]);
		this.caption.textContent =
			(this.measure === "bytes" ? "Bytes" : "Messages") +
			(this.square === this.whole
				? " from rank to rank"
				: `, zoomed: from ${senders} to ${receivers}`) +
			(block > 1 ? `, in blocks of ${asCount(block)}` : "");
		fill(this.scale, [
			"0",
			html("i"),
			this.measure === "bytes" ? asBytes(most) : counted(most, "message"),
		]);
	}
}

/**
 * @template T
 * @param {string} title
 * @param {(row: T) => number} bytes
 * @param {number} elapsed
 * @returns {import("./table.js").Column<T>}
 */
function runRateColumn(title, bytes, elapsed) {
	const help = "Over the elapsed time of the run";

	return { title, help, value: (row) => over(bytes(row), elapsed), format: asByteRate };
}

/**
 * @param {RankTotals[]} totals
 * @param {number} elapsed
 */
function rankTotalsTable(totals, elapsed) {
	/** @type {import("./table.js").Column<RankTotals>[]} */
	const columns = [
		{ title: "Rank", value: (own) => own.rank, format: String, style: "rank" },
		{ title: "Sent", value: (own) => own.from.bytes, format: asBytes },
		{ title: "Messages out", value: (own) => own.from.messages, format: asCount },
		runRateColumn("Send rate", (own) => own.from.bytes, elapsed),
		{ title: "Received", value: (own) => own.to.bytes, format: asBytes },
		{ title: "Messages in", value: (own) => own.to.messages, format: asCount },
	];

	return new Table("Totals by rank", columns, totals, { sortBy: "Sent", pageRows: 8 }).element;
}

/**
 * @param {Peer[]} peers
 * @param {number} elapsed
 */
function pairsTable(peers, elapsed) {
	/** @type {import("./table.js").Column<Peer>[]} */
	const columns = [
		{ title: "From", value: (peer) => peer.from, format: String, style: "rank" },
		{ title: "To", value: (peer) => peer.to, format: String, style: "rank" },
		{ title: "Messages", value: (peer) => peer.messages, format: asCount },
		metricColumn("Bytes", "bytes"),
		{ title: "Mean size", value: (peer) => over(peer.bytes, peer.messages), format: asBytes },
		runRateColumn("Rate", (peer) => peer.bytes, elapsed),
	];

	return new Table("Pairs of ranks", columns, peers, { sortBy: "Bytes", pageRows: 8 }).element;
}

/** @param {import("./profile.js").Profile} profile */
export function matrixSection(profile) {
	const peers = profile.peers.filter((peer) => peer.to !== null);
	const rest = profile.peers.filter((peer) => peer.to === null);
	const sizes =
		profile.message_sizes.length > 0 &&
		histogram("Message sizes", profile.message_sizes, asBytes, "message");
	const unlisted =
		rest.length > 0 &&
		note(
			`Not shown: ${asBytes(sumOf(rest, (peer) => peer.bytes))} in ${counted(
				sumOf(rest, (peer) => peer.messages),
				"message",
			)}, `,
			"between the pairs with the fewest bytes or to other worlds. The totals lack them too.",
		);

	if (!peers.length)
		return (
			(sizes || unlisted) && section("communication", "Communication", [], sizes, unlisted)
		);

	const matrix = new Matrix(
		peers,
		Math.max(profile.ranks, mostOf(peers, (peer) => Math.max(peer.from, peer.to)) + 1),
	);
	const hasBlocks = matrix.whole.block > 1;
	const measures = keptMenu("matrix-colour", "Colour by", ["Bytes", "Messages"], (i) => {
		matrix.measure = i ? "messages" : "bytes";
		matrix.draw();
	});

	return section(
		"communication",
		"Communication",
		[hasBlocks && matrix.reset, measures],
		html(
			"div",
			{ class: "beside" },
			html(
				"div",
				{ class: "fixed" },
				matrix.caption,
				matrix.element,
				matrix.scale,
				matrix.readout,
				matrix.sums,
				sizes,
			),
			html(
				"div",
				{ class: "stacked" },
				html("h3", {}, "Totals by rank"),
				rankTotalsTable(matrix.totals, profile.elapsed_s),
				html("h3", {}, "Pairs of ranks"),
				pairsTable(peers, profile.elapsed_s),
			),
		),
		note(
			"Point-to-point messages only. Rates are means over the whole run, not the network's speed. ",
			html(
				"span",
				{ class: "on-screen" },
				"Arrows move in the matrix",
				hasBlocks && ", and a click or Enter zooms into a block of ranks",
				".",
			),
		),
		unlisted,
	);
}
