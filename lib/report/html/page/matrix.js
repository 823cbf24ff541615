// SPDX-License-Identifier: MIT
// Who sent how much to whom. Of many ranks, a cell is a block of them, which can be zoomed into.
import { histogram } from "./chart.js";
import { assign, button, enable, fill, html, menu, note, onKeys, section, svg } from "./dom.js";
import { asBytes, asCount, counted } from "./figures.js";
import { mostOf, over, sumOf } from "./profile.js";
import { Table, metricColumn } from "./table.js";

/** @typedef {import("./profile.js").Peer} Peer */

/**
 * A square of the matrix: its first sender and receiver, and the ranks along one side of a cell.
 * @typedef {{from: number, to: number, block: number}} Square
 */

const MOST_CELLS = 32;
const SIDE = 352;
const MARGIN = 48;
const PALEST = 0.15;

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
		this.whole = this.square = {
			from: 0,
			to: 0,
			block: 2 ** Math.max(0, Math.ceil(Math.log2(ranks / MOST_CELLS))),
		};
		/** @type {Map<number, Peer>} */
		this.cells = new Map();
		this.side = this.row = this.column = 0;
		this.outline = svg("rect", { class: "outline" });
		this.picture = svg("svg", {
			viewBox: `${-MARGIN} ${-MARGIN} ${SIDE + MARGIN + 2} ${SIDE + MARGIN + 2}`,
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
		this.reset = button("Reset zoom", () =>
			this.show(this.whole, Math.ceil(ranks / this.whole.block)),
		);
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
		this.reset.click();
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
		const side = Math.min(block, MOST_CELLS);

		if (block > 1)
			this.show(
				{
					from: from + this.row * block,
					to: to + this.column * block,
					block: block / side,
				},
				side,
			);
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
	ranksFrom(first) {
		const last = Math.min(first + this.square.block, this.ranks) - 1;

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
		const traffic = cell
			? `${asBytes(cell.bytes)} in ${counted(cell.messages, "message")}`
			: "none listed";

		if (
			Math.min(row, column) < 0 ||
			Math.max(row, column) >= this.side ||
			Math.max(from, to) >= this.ranks
		)
			return false;
		Object.assign(this, { row, column });
		assign(this.outline, this.boxOf(row, column));
		this.readout.textContent = `From ${this.ranksFrom(from)} to ${this.ranksFrom(to)}: ${traffic}`;
		return true;
	}

	/**
	 * @param {Square} square
	 * @param {number} side in cells
	 */
	show(square, side) {
		Object.assign(this, { square, side });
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

		const [busiest] = [...this.cells.values()].sort(
			(a, b) => b[this.measure] - a[this.measure],
		);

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

	draw() {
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
			this.outline,
		]);
		fill(this.scale, [
			"0",
			html("i"),
			this.measure === "bytes" ? asBytes(most) : counted(most, "message"),
		]);
	}
}

/** @param {Peer[]} peers */
function pairsTable(peers) {
	/** @type {import("./table.js").Column<Peer>[]} */
	const columns = [
		{ title: "From", value: (peer) => peer.from, format: String, style: "rank" },
		{ title: "To", value: (peer) => peer.to, format: String, style: "rank" },
		{ title: "Messages", value: (peer) => peer.messages, format: asCount },
		metricColumn("Bytes", "bytes"),
		{ title: "Mean size", value: (peer) => over(peer.bytes, peer.messages), format: asBytes },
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
			"between the pairs with the fewest bytes or to other worlds.",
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
	const measures = menu("Colour by", ["Bytes", "Messages"], (i) => {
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
			html("div", { class: "fixed" }, matrix.element, matrix.scale, matrix.readout),
			html("div", {}, pairsTable(peers), sizes),
		),
		note(
			"Point-to-point messages only. Arrows move in the matrix",
			hasBlocks && ", and a click or Enter zooms into a block of ranks",
			".",
		),
		unlisted,
	);
}
