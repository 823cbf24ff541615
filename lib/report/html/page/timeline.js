// SPDX-License-Identifier: MIT
// The sampler's series: threads by innermost event, and below them memory, power and gauges.
import { axes, linearScale, roundStep, scalingPicture } from "./chart.js";
import {
	assign,
	fill,
	html,
	keptMenu,
	nameOf,
	note,
	onKeys,
	onWidth,
	section,
	svg,
} from "./dom.js";
import { amountOf, asBytes, asNumber, asTime, counted, figure } from "./figures.js";
import { mostOf, over, sumOf } from "./profile.js";

/** @typedef {import("./profile.js").Series} Series */
/** @typedef {import("./profile.js").Track} Track */
/** @typedef {import("./chart.js").Scale} Scale */
/** @typedef {{name: string, style: string, mean: number | null, values: (number | null)[]}} Layer */
/** @typedef {{title: string, scope: string, height: number, format: import("./figures.js").Format, areas: Layer[], lines: Layer[]}} Panel */

const MOST_LAYERS = 7;
const MOST_GAUGES = 16;
const AXIS_PX = 64;
const FEWEST_BINS = 64;
const SAMPLES_PER_BIN = 64;

/**
 * The time at which a bin begins.
 * @param {Series} series
 * @param {number} bin
 */
function edgeOf(series, bin) {
	return Math.min(Math.max(bin * series.bin_s, series.first_s), series.last_s);
}

/**
 * Joins bins in pairs while each has so few samples that the chart would show mostly chance.
 * @param {Series} series
 * @returns {Series}
 */
function coarsened(series) {
	const count = mostOf(series.tracks, (track) => track.bins.length);
	const span = (/** @type {number} */ i) => edgeOf(series, i + 1) - edgeOf(series, i);

	if (count < 2 * FEWEST_BINS || series.samples >= SAMPLES_PER_BIN * count) return series;

	const tracks = series.tracks.map((track) => {
		const bins = Array.from({ length: Math.ceil(count / 2) }, (_, pair) => {
			const known = [2 * pair, 2 * pair + 1].filter(
				(i) => typeof track.bins[i]?.[0] === "number",
			);

			return [
				over(
					sumOf(known, (i) => Number(track.bins[i][0]) * span(i)),
					sumOf(known, span),
				),
			];
		});

		return { ...track, bins };
	});

	return coarsened({ ...series, bin_s: 2 * series.bin_s, tracks });
}

/**
 * @param {string} name
 * @param {string} style
 * @param {Track[]} tracks to add up
 * @returns {Layer}
 */
function layerOf(name, style, tracks) {
	const values = tracks[0].bins.map(([mean], i) =>
		mean === null ? null : sumOf(tracks, (track) => track.bins[i][0]),
	);

	return {
		name,
		style,
		values,
		mean: tracks[0].mean === null ? null : sumOf(tracks, (track) => track.mean),
	};
}

/**
 * @param {Track[]} tracks
 * @param {number} ranks
 * @returns {Panel}
 */
function threadsPanel(tracks, ranks) {
	const events = tracks
		.filter((track) => track.kind === "event")
		.sort((a, b) => (b.mean ?? 0) - (a.mean ?? 0));
	const named = events.filter((track) => track.name !== null).slice(0, MOST_LAYERS);
	const others = events.filter((track) => !named.includes(track));
	const areas = named.map((track, i) => layerOf(track.name ?? "", `series${i}`, [track]));
	const line = (/** @type {string} */ kind, /** @type {string} */ name) =>
		tracks
			.filter((track) => track.kind === kind && track.mean !== null)
			.map((track) => layerOf(name, kind, [track]));

	if (others.length) areas.push(layerOf("other events", "others", others));
	return {
		title: "Threads, by innermost event",
		scope: `summed over ${counted(ranks, "rank")}`,
		height: 210,
		format: asNumber,
		areas,
		lines: [...line("threads", "all threads"), ...line("thread_cap", "thread cap")],
	};
}

/**
 * @param {Track} track
 * @param {number} ranks
 * @returns {Panel}
 */
function levelPanel(track, ranks) {
	const title =
		track.name ??
		{ memory_bytes: "Resident memory", power_w: "Power", thread_cap: "Thread cap" }[
			track.kind
		] ??
		track.kind;
	const scope =
		{
			memory_bytes: `summed over ${counted(ranks, "rank")}`,
			power_w: "of one node, as a mean over ranks",
		}[track.kind] ?? "of one rank, as a mean over ranks";
	const format = { memory_bytes: asBytes, power_w: amountOf("W") }[track.kind] ?? asNumber;

	return { title, scope, height: 96, format, areas: [], lines: [layerOf("", "level", [track])] };
}

class Timeline {
	/**
	 * @param {Series} series
	 * @param {Panel[]} panels
	 * @param {boolean} hasRanks
	 */
	constructor(series, panels, hasRanks) {
		this.hasRanks = hasRanks;
		this.series = series;
		this.panels = panels;
		this.firstBin = Math.floor(series.first_s / series.bin_s);
		this.lastBin = mostOf(series.tracks, (track) => track.bins.length) - 1;
		/** @type {number | null} */
		this.bin = null;
		this.x = linearScale(1, 1, 0, 1);
		this.legends = panels.map(() => html("ul", { class: "legend" }));
		this.bands = panels.map(() => svg("rect", { class: "band" }));
		this.readout = html("p", { class: "readout", role: "status" });
		this.element = html("div", {
			class: "timeline",
			role: "application",
			tabindex: 0,
			"aria-label": "Concurrency over time",
		});
		this.element.addEventListener("pointermove", (event) =>
			this.pointAt(event.clientX - this.element.getBoundingClientRect().left),
		);
		this.element.addEventListener("pointerleave", () => this.select(null));
		onWidth(this.element, () => this.draw());
		onKeys(this.element, {
			ArrowLeft: () => this.select((this.bin ?? Infinity) - 1),
			ArrowRight: () => this.select((this.bin ?? -Infinity) + 1),
			PageUp: () => this.select((this.bin ?? Infinity) - 20),
			PageDown: () => this.select((this.bin ?? -Infinity) + 20),
			Escape: () => this.select(null),
		});
	}

	/** @param {number} bin */
	edge(bin) {
		return edgeOf(this.series, bin);
	}

	/** @param {number} pixel */
	pointAt(pixel) {
		const seconds = (this.series.last_s * (pixel - this.x.from)) / (this.x.to - this.x.from);

		this.select(pixel < this.x.from ? null : Math.floor(seconds / this.series.bin_s));
	}

	/** @param {number | null} wanted null for the whole run */
	select(wanted) {
		const bin =
			wanted === null ? null : Math.min(Math.max(wanted, this.firstBin), this.lastBin);
		const [from, to] = bin === null ? [0, 0] : [this.edge(bin), this.edge(bin + 1)];
		const span =
			bin === null
				? `the run, from ${counted(this.series.samples, "sample")}`
				: `${asTime(to - from)} from ${asTime(from)}`;

		this.bin = bin;
		this.readout.textContent = `Means over ${span}`;
		this.panels.forEach(({ title, scope, areas, lines, format }, i) => {
			const items = areas
				.concat(lines)
				.map(({ name, style, mean, values }) =>
					html(
						"li",
						{},
						style !== "level" && html("i", { class: style }),
						style !== "level" && nameOf(name),
						html("b", {}, figure(bin === null ? mean : values[bin], format)),
					),
				);

			fill(this.legends[i], [
				html(
					"li",
					{ class: "title" },
					nameOf(title),
					this.hasRanks && html("span", {}, scope),
				),
				...items,
			]);
			assign(this.bands[i], {
				x: this.x.at(from),
				width: bin === null ? 0 : Math.max(2, this.x.at(to) - this.x.at(from)),
			});
		});
	}

	/**
	 * A line of steps, with a gap where there is no value.
	 * @param {(number | null)[]} values
	 * @param {Scale} y
	 */
	steps(values, y) {
		return values
			.map((value, i) => {
				const move = (values[i - 1] ?? null) === null ? "M" : "L";

				return value === null
					? ""
					: `${move}${this.x.at(this.edge(i))},${y.at(value)}H${this.x.at(this.edge(i + 1))}`;
			})
			.join("");
	}

	/**
	 * @param {Panel} panel
	 * @param {SVGElement} band
	 * @param {number} width
	 */
	pictureOf({ title, height, format, areas, lines }, band, width) {
		const tops = areas.map((layer, i) =>
			layer.values.map((_, bin) =>
				sumOf(areas.slice(0, i + 1), (below) => below.values[bin]),
			),
		);
		const values = tops
			.concat(lines.map((layer) => layer.values.map((value) => value ?? 0)))
			.flat();
		const least = -mostOf(values, (value) => -value);
		const most = Number(mostOf(values, (value) => value).toPrecision(6)) || 1;
		const step = roundStep((most - least) / (height / 45));
		const floor = Math.floor(least / step) * step;
		const scale = linearScale(Math.ceil(most / step) * step - floor, step, height - 22, 8);
		const y = {
			...scale,
			at: (/** @type {number} */ value) => scale.at(value - floor),
			marks: scale.marks.map((mark) => mark + floor),
		};
		const fills = tops.map((top, i) =>
			svg("path", {
				class: `area ${areas[i].style}`,
				d: `${this.steps(top, y)}V${y.from}H${this.x.at(this.edge(0))}Z`,
			}),
		);

		return scalingPicture(
			title,
			width,
			height,
			axes(this.x, asTime, y, format),
			...fills.reverse(),
			...lines.map((layer) =>
				svg("path", { class: `line ${layer.style}`, d: this.steps(layer.values, y) }),
			),
			assign(band, { y: y.to, height: y.from - y.to }),
		);
	}

	draw() {
		const width = Math.max(this.element.clientWidth, 3 * AXIS_PX);
		const end = this.series.last_s;

		this.x = linearScale(end, roundStep(end / (width / 130)), AXIS_PX, width - 20);
		fill(
			this.element,
			this.panels.flatMap((panel, i) => [
				this.legends[i],
				this.pictureOf(panel, this.bands[i], width),
			]),
		);
		this.select(this.bin);
	}
}

/**
 * The thread cap is one rank's, so it is no limit to the threads of several, and is drawn apart.
 * @param {Series} series
 * @param {number} ranks
 */
function seriesParts(series, ranks) {
	const isOfThreads = (/** @type {Track} */ { kind }) =>
		["concurrency", "threads", "event"].includes(kind) ||
		(kind === "thread_cap" && ranks === 1);
	const levels = series.tracks.filter((track) => !isOfThreads(track));
	const panels = levels
		.filter((track) => track.mean !== null)
		.map((track) => levelPanel(track, ranks));
	const missing = levels
		.filter((track) => track.mean === null)
		.map((track) => levelPanel(track, ranks).title);
	const timeline = new Timeline(
		series,
		[threadsPanel(series.tracks.filter(isOfThreads), ranks), ...panels.slice(0, MOST_GAUGES)],
		ranks > 1,
	);
	const busy = series.tracks.find((track) => track.kind === "concurrency");

	return [
		timeline.element,
		timeline.readout,
		note(
			busy &&
				`Threads in events: mean ${figure(busy.mean, asNumber)}${ranks > 1 ? " over all ranks" : ""}, peak ${busy.peak} in one process. `,
			missing.length > 0 && `Unavailable: ${missing.join(", ")}. `,
			panels.length > MOST_GAUGES &&
				`Not drawn: ${counted(panels.length - MOST_GAUGES, "more gauge")}. `,
			html(
				"span",
				{ class: "on-screen" },
				"Point at a time, or move with the arrows, for its values.",
			),
		),
	];
}

/** @param {import("./profile.js").Profile} profile */
export function timelineSection(profile) {
	const sampled = profile.runs.flatMap(({ id, ranks, series }) =>
		series?.samples && series.last_s > series.first_s ? [{ id, ranks, series }] : [],
	);

	if (!sampled.length) return false;

	const body = html("div");
	const names = sampled.map(({ id }) => `Run ${id.slice(0, 8)}`);
	const runs = keptMenu("concurrency-run", "Run", names, (i) =>
		fill(body, [
			profile.runs.length > 1 &&
				html("h3", {}, `${names[i]}, one of ${counted(profile.runs.length, "run")}`),
			...seriesParts(coarsened(sampled[i].series), sampled[i].ranks),
		]),
	);

	return section("concurrency", "Concurrency", [sampled.length > 1 && runs], body);
}
