// SPDX-License-Identifier: MIT
// Links from a finding to the parts of the page that show it.
import { html, linkWith, nameOf } from "./dom.js";

/** @typedef {import("./profile.js").Finding} Finding */
/** @typedef {import("./profile.js").Profile} Profile */

/**
 * Leads to the rows of the finding's event, or else to the first of the table.
 * @param {Finding} finding
 * @param {import("./profile.js").Spot[] | undefined} spots
 * @param {string} at
 * @param {string} title
 */
function spotsLink({ stage, event }, spots, at, title) {
	const hasOwn = spots?.some((spot) => spot.stage === stage && spot.event === event);

	return (
		!!spots && linkWith(hasOwn ? { at, stage, event } : { at, stage: null, event: null }, title)
	);
}

/**
 * Each gives false if the page does not have what it would lead to.
 * @satisfies {Record<string, (finding: Finding, profile: Profile) => HTMLElement | false>}
 */
const EVIDENCE = {
	event({ kind, stage, event }, { events }) {
		const row = events.find((other) => other.stage === stage && other.name === event);
		const what = kind === "drift" && row?.history ? "History of " : "Event ";

		return !!row && linkWith({ at: "events", stage, event }, what, nameOf(row.name));
	},
	ranks: ({ stage, event, rank }, profile) =>
		!!profile.by_rank &&
		linkWith(
			{
				at: "heatmap",
				"heatmap-stage": stage,
				"heatmap-event": event,
				"heatmap-rank": rank,
				"heatmap-zoom": rank,
				"heatmap-show": null,
			},
			rank === null ? "Heat map of ranks" : `Rank ${rank} in the heat map`,
		),
	messages: ({ rank }, { peers }) =>
		peers.length > 0 &&
		linkWith(
			{ at: "communication", "matrix-sender": rank, "matrix-zoom": null },
			rank === null ? "Messages and their sizes" : `Messages from rank ${rank}`,
		),
	callers: (finding, { mpi_callers }) =>
		spotsLink(finding, mpi_callers, "callers", "MPI by caller"),
	spots: (finding, { hotspots }) => spotsLink(finding, hotspots, "hotspots", "Hot spots"),
	threads: (_, { runs }) =>
		runs.some(({ series }) => series?.samples && series.last_s > series.first_s) &&
		linkWith({ at: "concurrency" }, "Threads over time"),
	efficiency: (_, profile) =>
		!!profile.efficiency && linkWith({ at: "efficiency" }, "Efficiency"),
	flame: (_, { tree }) => tree.length > 0 && linkWith({ at: "flame" }, "Flame graph"),
};

/**
 * What bears on each kind of prof-findings(7), besides its event.
 * @type {Record<string, (keyof typeof EVIDENCE)[]>}
 */
const EVIDENCE_BY_KIND = {
	slow_rank: ["ranks", "spots"],
	slow_host: ["ranks"],
	moving_imbalance: ["efficiency", "ranks", "callers"],
	late_sender: ["ranks", "messages", "callers"],
	unequal_threads: ["efficiency", "threads", "spots"],
	serial_part: ["efficiency", "threads", "spots"],
	small_messages: ["messages", "callers"],
	drift: ["spots"],
	outside_events: ["spots", "flame"],
};

/**
 * @param {Finding} finding
 * @param {Profile} profile
 */
export function evidenceFor(finding, profile) {
	const keys = EVIDENCE_BY_KIND[finding.kind] ?? [];
	const links = [EVIDENCE.event, ...keys.map((key) => EVIDENCE[key])]
		.map((link) => link(finding, profile))
		.filter(Boolean);

	return links.length > 0 && html("p", { class: "evidence on-screen" }, "Evidence:", ...links);
}
