// SPDX-License-Identifier: MIT
// The run as a whole: its figures, findings, problems, stages and metadata.
import { abridged, facts, html, linkWith, nameOf, note, section } from "./dom.js";
import { evidenceFor } from "./evidence.js";
import {
	amountOf,
	asByteRate,
	asBytes,
	asCount,
	asShare,
	asTime,
	counted,
	figure,
	formatOfKey,
} from "./figures.js";
import { metadataOf, over, printable, wallOf } from "./profile.js";
import { Table, flagLegend, metricColumn, nameColumn, shareColumn, wallColumn } from "./table.js";

/** @typedef {import("./profile.js").Profile} Profile */

const LONGEST_COMMAND = 200;

/**
 * @param {string} title
 * @param {string} value
 * @param {string} aside
 */
function tile(title, value, aside) {
	return html(
		"div",
		{},
		html("dt", {}, title),
		html("dd", {}, value),
		html("dd", { class: "aside" }, ...aside.split(/(?<=, )/).map((line) => html("span", {}, line))),
	);
}

/**
 * @param {Record<string, number>} efficiency
 * @param {number} ranks of which one alone has only the factors of its threads
 */
function factorsOf(efficiency, ranks) {
	return Object.entries(efficiency)
		.filter(([key]) => key.startsWith("thread") || (ranks > 1 && key !== "parallel"))
		.map(([key, share]) => `${key.replace("_", " ")} ${asShare(share)}`)
		.join(", ");
}

/** @param {Profile} profile */
function tiles(profile) {
	const { totals, elapsed_s: elapsed, ranks, threads, runs } = profile;
	const { mpi_s, whole_s, mpiMayBeLess } = profile.times;
	const mpiShare = (mpiMayBeLess ? "up to " : "") + figure(over(mpi_s, whole_s), asShare);
	// The bar of the efficiency has the waiting, as a share of all time.
	const waitShare = profile.efficiency ? null : over(totals.mpi_wait_s, totals.mpi_time_s);
	const waiting = waitShare === null ? "" : `, about ${asShare(waitShare)} of that waiting`;
	const rateTile = (
		/** @type {string} */ title,
		/** @type {number} */ amount,
		/** @type {string} */ unit,
	) =>
		amount > 0 &&
		tile(
			title,
			figure(over(amount, elapsed), amountOf(`${unit}/s`)),
			`${amountOf(unit)(amount)} in all`,
		);

	return html(
		"dl",
		{ class: "tiles" },
		tile(
			"Elapsed",
			asTime(elapsed),
			profile.paused_s ? `${asTime(profile.paused_s)} paused` : counted(runs.length, "run"),
		),
		ranks > 1
			? tile("Ranks", asCount(ranks), counted(threads, "thread"))
			: tile("Threads", asCount(threads), "1 process"),
		rateTile("Work", totals.flops, "flop"),
		rateTile("Memory traffic", totals.bytes, "B"),
		profile.efficiency &&
			tile("Efficiency", asShare(profile.efficiency.parallel), factorsOf(profile.efficiency, ranks)),
		totals.mpi_time_s > 0 && tile("In MPI", mpiShare, `of the time${waiting}`),
		totals.messages_sent > 0 &&
			tile(
				"Sent",
				asBytes(totals.bytes_sent),
				`${counted(totals.messages_sent, "message")}, ` +
					`${figure(over(totals.bytes_sent, elapsed), asByteRate)} over the run`,
			),
		totals.device_calls > 0 &&
			tile("Device time", asTime(totals.device_time_s), counted(totals.device_calls, "call")),
		totals.device_bytes > 0 &&
			tile(
				"Device transfers",
				figure(over(totals.device_bytes, totals.device_transfer_s), asByteRate),
				`${asBytes(totals.device_bytes)} in ${figure(totals.device_transfer_s, asTime)}`,
			),
		tile(
			"prof's overhead",
			figure(over(profile.overhead_s, elapsed), asShare),
			`about ${asTime(profile.overhead_s)}`,
		),
	);
}

/** @param {Profile} profile */
function warning(profile) {
	const link =
		profile.problems.length > 0 &&
		linkWith({ at: "problems" }, counted(profile.problems.length, "problem"));
	const unfinished =
		profile.unfinished &&
		html("strong", {}, "Unfinished: some of this was read from a process before its end. ");

	return link && html("p", { class: "warning" }, unfinished, link, " may bear on the figures.");
}

/** @param {Profile} profile */
function crowding(profile) {
	const share = metadataOf(profile, "processor_wait");

	return (
		share !== undefined &&
		html(
			"p",
			{ class: "warning" },
			`Short of processors: a main thread waited for one ${printable(share)} of the time `,
			"that it could have run. That looks like slow work or a late rank: give each thread a ",
			"free core before you act on this report.",
		)
	);
}

/** @param {Profile} profile */
function blend(profile) {
	const unit = profile.runs.some((run) => run.ranks !== profile.ranks) ? "ranks" : "threads";
	const least = profile.runs.reduce((fewest, run) => Math.min(fewest, run[unit]), Infinity);

	return (
		least < profile[unit] &&
		html(
			"p",
			{ class: "warning" },
			`Runs of different sizes, from ${asCount(least)} to ${asCount(profile[unit])} ${unit}, `,
			"are blended: the figures describe none of them.",
		)
	);
}

/** @param {NonNullable<Profile["programs"]>} programs */
function programList(programs) {
	const range = (/** @type {number[]} */ [first, last]) =>
		first < last ? `${first}–${last}` : `${first}`;

	return html(
		"ul",
		{ id: "programs" },
		...programs.map(({ name, rank_ranges: ranges }) => {
			const noun = ranges.length === 1 && ranges[0][0] === ranges[0][1] ? "rank" : "ranks";

			return html("li", {}, nameOf(name), ` on ${noun} ${ranges.map(range).join(", ")}`);
		}),
	);
}

/** @param {Profile} profile */
export function summarySection(profile) {
	const { programs = [] } = profile;
	const command = programs.length > 1 ? "several programs" : metadataOf(profile, "command");
	const origin = ["date", "host", "cpu"].map((key) => metadataOf(profile, key)).filter(Boolean);

	document.title = command ? `Profile of ${command}` : "Profile";
	return html(
		"section",
		{ id: "summary", "aria-label": "Summary" },
		html("h1", {}, nameOf(abridged(command || "Profile", LONGEST_COMMAND))),
		note(origin.join(" · ")),
		programs.length > 1 && programList(programs),
		blend(profile),
		crowding(profile),
		warning(profile),
		tiles(profile),
		!profile.events.length && !profile.hotspots && note("No event was recorded."),
	);
}

/** @param {Profile} profile */
export function findingsSection(profile) {
	const items = profile.findings.map((finding) =>
		html("li", {}, printable(finding.text), evidenceFor(finding, profile)),
	);

	return items.length > 0 && section("findings", "Findings", [], html("ul", {}, ...items));
}

/** @param {Profile} profile */
export function problemsSection({ problems }) {
	/** @type {import("./table.js").Column<Profile["problems"][0]>[]} */
	const columns = [
		{ title: "Kind", value: (problem) => problem.kind },
		{ title: "Name", value: (problem) => problem.name || null },
		metricColumn("Count", "count"),
		{
			title: "Cause and place of the first",
			value: (problem) => problem.message || null,
			style: "prose",
		},
	];

	return (
		problems.length > 0 &&
		section("problems", "Problems", [], new Table("Problems", columns, problems).element)
	);
}

/** @param {Profile} profile */
export function stagesSection(profile) {
	/** @type {import("./table.js").Column<import("./profile.js").Row>[]} */
	const work = [
		metricColumn("Flops", "flops"),
		{
			title: "Flops outside events",
			value: (stage) => stage.outside.flops,
			format: amountOf("flop"),
		},
		metricColumn("Bytes", "bytes"),
		{ title: "Bytes outside events", value: (stage) => stage.outside.bytes, format: asBytes },
		{
			title: "In MPI",
			value: (stage) => stage.mpi_time_s ?? 0,
			format: asTime,
			help: "Summed over threads",
		},
		metricColumn("Sent", "bytes_sent"),
		{
			title: "Send rate",
			help: "The bytes that all ranks sent, over the stage's time",
			value: (stage) => over(stage.bytes_sent, wallOf(stage)),
			format: asByteRate,
		},
		metricColumn("Device time", "device_time_s"),
		{
			title: "Device transfers",
			help: "Their bytes over the time of the transfers alone",
			value: (stage) => over(stage.device_bytes, stage.device_transfer_s),
			format: asByteRate,
		},
	];
	const { stages } = profile;
	const columns = [
		nameColumn("Stage"),
		wallColumn("Time"),
		shareColumn("Of run", "Over the elapsed time", (stage) =>
			over(wallOf(stage), profile.elapsed_s),
		),
		metricColumn("Outside events", "self_s", "Summed over threads"),
		...work.filter((column) => stages.some(column.value)),
	];
	const isTelling =
		stages.length > 1 ||
		stages.some((stage) => stage.flags.length || stage.outside.flops || stage.outside.bytes);

	return (
		isTelling &&
		section(
			"stages",
			"Stages",
			[],
			new Table("Stages", columns, stages).element,
			profile.threads > 1 &&
				note(
					"Time is wall time, less nested stages; the other figures add all threads and ranks.",
				),
			flagLegend(stages),
		)
	);
}

/** @param {Profile} profile */
export function runSection(profile) {
	const totals = Object.entries(profile.totals).filter(([, value]) => value !== 0);
	/** @type {[string, [string, string][]][]} */
	const groups = [
		["Metadata", profile.metadata.map(({ key, value }) => [key, value])],
		["Totals", totals.map(([key, value]) => [key, figure(value, formatOfKey(key))])],
		[
			"High-water marks, in any one process",
			profile.peaks.map(({ name, bytes }) => [name, asBytes(bytes)]),
		],
	];
	const lists = groups
		.filter(([, pairs]) => pairs.length)
		.map(([title, pairs]) => html("div", {}, html("h3", {}, title), facts(pairs)));

	return (
		lists.length > 0 && section("run", "Run", [], html("div", { class: "beside" }, ...lists))
	);
}
