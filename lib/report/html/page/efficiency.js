// SPDX-License-Identifier: MIT
// Where the time of all ranks and threads went: the efficiency, and what the rest was lost to.
import { html, note, section } from "./dom.js";
import { asShare } from "./figures.js";
import { over, sumOf } from "./profile.js";
import { Table, nameColumn, wallColumn } from "./table.js";

/** @typedef {import("./profile.js").Profile} Profile */
/** @typedef {import("./profile.js").Row} Row */
/** @typedef {Record<string, number>} TimeUse shares that add up to 1, by the keys of USES_OF_TIME */

/** @type {Record<string, string[]>} */
export const USES_OF_TIME = {
	computing: ["Computing", "The program's own work. This share is the efficiency."],
	serial: ["Serial part", "Threads are idle while one works outside parallel regions."],
	uneven: ["Uneven threads", "Threads are idle at barriers, as others have more to do."],
	waiting: ["Waiting", "Imbalance: ranks wait for another that is late, or have finished."],
	transfer: ["Transfer", "The rest of the time in MPI, in which it moves data."],
	unsplit: ["Waiting or transfer", "In MPI, or finished. This profile cannot tell which."],
};

/**
 * @param {number} lost the share of the time that is not work
 * @param {number | null} transfer the share that is known to be that
 * @returns {TimeUse}
 */
function lossesToMpi(lost, transfer) {
	if (transfer === null) return { unsplit: lost };
	return { waiting: Math.max(0, lost - transfer), transfer: Math.min(lost, transfer) };
}

/** @param {Record<string, any>} work */
function unwaitedTimeOf(work) {
	return work.mpi_time_s ? work.mpi_time_s - work.mpi_wait_s : 0;
}

/**
 * Of the ranks' time in an event.
 * @param {Row} row
 * @returns {TimeUse | null}
 */
export function timeUseOfEvent(row) {
	const computing = over(row.sum_outside_mpi_s, row.sum_rank_s);

	if (computing === null) return null;

	const transfer = ((1 - computing) * unwaitedTimeOf(row)) / (row.mpi_time_s || 1);

	return { computing, ...lossesToMpi(1 - computing, Number.isNaN(transfer) ? null : transfer) };
}

/**
 * Gives a function that finds the use of a stage's time, or without one of the run's.
 * @param {Profile} profile
 */
export function timeUses(profile) {
	// No efficiency counts these, so they are no part of its transfer.
	const ends = profile.events.filter((row) => /^MPI_(Init|Init_thread|Finalize)$/.test(row.name));

	/**
	 * @param {Row} [stage]
	 * @returns {TimeUse | null}
	 */
	return (stage) => {
		const { efficiency, times } = stage ?? profile;

		if (!efficiency) return null;

		const { load_balance, communication, thread_coverage = 1, thread_balance = 1 } = efficiency;
		const work = stage ?? profile.totals;
		const own = ends.filter((row) => !stage || row.home === stage);
		const transfer_s = Math.max(0, unwaitedTimeOf(work) - sumOf(own, unwaitedTimeOf));
		// Threads that are in MPI at once add up in mpi_time_s, but not in the ranks' time.
		const transfer = (transfer_s * (over(times.mpi_s, work.mpi_time_s) ?? 0)) / times.offered_s;
		const outside = load_balance * communication;

		return {
			computing: efficiency.parallel,
			serial: outside * (1 - thread_coverage),
			uneven: outside * thread_coverage * (1 - thread_balance),
			...lossesToMpi(1 - outside, Number.isNaN(transfer) ? null : transfer),
		};
	};
}

/**
 * Computing, and the losses that any of them has, in the order of the bar.
 * @param {(TimeUse | null)[]} uses
 */
export function usesIn(uses) {
	return Object.keys(USES_OF_TIME).filter((key) =>
		uses.some((use) => use && (use[key] || key === "computing")),
	);
}

/** @param {TimeUse} use */
export function timeUseText(use) {
	return usesIn([use])
		.map((key) => `${USES_OF_TIME[key][0].toLowerCase()} ${asShare(use[key])}`)
		.join(", ");
}

/** @param {TimeUse} use */
export function timeUseBar(use) {
	const parts = usesIn([use]).map((key) => {
		const part = html("i", { class: `use-${key}` });

		part.style.flexGrow = String(100 * use[key]);
		return part;
	});

	return html("span", { class: "time-use", role: "img", title: timeUseText(use) }, ...parts);
}

/**
 * @param {Map<Row, TimeUse | null>} uses
 * @param {boolean} hasRanks
 */
function stageUsesTable(uses, hasRanks) {
	const factors = hasRanks
		? { load_balance: "Load balance", communication: "Communication" }
		: {};
	/** @type {import("./table.js").Column<Row>[]} */
	const columns = [
		nameColumn("Stage"),
		wallColumn("Time"),
		{
			title: "Use of time",
			help: "Sorts by the time that is lost",
			value: (stage) =>
				stage.efficiency && (1 - stage.efficiency.parallel) * stage.times.offered_s,
			format: () => "",
			cell(stage) {
				const use = uses.get(stage);

				return use && timeUseBar(use);
			},
		},
		...usesIn([...uses.values()]).map((key) => ({
			title: USES_OF_TIME[key][0],
			help: USES_OF_TIME[key][1],
			value: (/** @type {Row} */ stage) => uses.get(stage)?.[key],
			format: asShare,
		})),
		...Object.entries(factors).map(([key, title]) => ({
			title,
			value: (/** @type {Row} */ stage) => stage.efficiency?.[key],
			format: asShare,
		})),
	];

	return new Table("Efficiency by stage", columns, [...uses.keys()], { sortBy: "Time" }).element;
}

/** @param {Profile} profile */
export function efficiencySection(profile) {
	const useOf = timeUses(profile);
	const whole = useOf();
	const uses = new Map(profile.stages.map((stage) => [stage, useOf(stage)]));
	const hasStages = uses.size > 1 && [...uses.values()].some(Boolean);

	if (!whole && !hasStages) return false;

	const meanings = usesIn([whole, ...(hasStages ? uses.values() : [])]).map((key) =>
		html(
			"div",
			{},
			html(
				"dt",
				{},
				html("i", { class: `use-${key}` }),
				USES_OF_TIME[key][0],
				whole && key in whole && ` ${asShare(whole[key])}`,
			),
			html("dd", {}, USES_OF_TIME[key][1]),
		),
	);

	return section(
		"efficiency",
		"Efficiency",
		[],
		whole && timeUseBar(whole),
		html("dl", { class: "uses" }, ...meanings),
		hasStages && stageUsesTable(uses, profile.ranks > 1),
		note(
			"A bar is all the time that ranks and threads had; 80% of computing is commonly taken as good. ",
			whole?.transfer !== undefined &&
				profile.ranks > 1 &&
				"The split between waiting and transfer is an estimate. ",
			hasStages &&
				profile.ranks > 1 &&
				"Load balance is the mean rank's work over the busiest rank's, and communication that rank's work over the time.",
		),
	);
}
