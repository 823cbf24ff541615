// SPDX-License-Identifier: MIT
// Puts the page of a scaling study together.
import { html, nameOf, note, section } from "../dom.js";
import { asNumber, asShare, asTime, counted, figure } from "../figures.js";
import { curvesSection } from "./curves.js";
import { stacksSection } from "./stacks.js";
import { asLoss, curvesLink, readStudy } from "./study.js";
import { eventRowsSection, stageRowsSection } from "./tables.js";

/** @typedef {import("./study.js").Study} Study */

/** @param {Study} study */
function studySummary({ scaling, command, sizes, rows, warnings }) {
	const last = sizes[sizes.length - 1];
	const cell = rows[0].sizes[sizes.length - 1];
	const title = scaling ? `${scaling === "weak" ? "Weak" : "Strong"} scaling` : "Scaling";
	const runs = sizes.reduce((sum, size) => sum + size.runs, 0);
	const tiles = [
		[`Time at ${last.title}`, figure(cell?.wall_s, asTime)],
		[`Speed-up over ${sizes[last.baseline].title}`, figure(cell?.speedup, asNumber)],
		["Efficiency", figure(cell?.efficiency, asShare)],
		["Lost against the ideal", figure(cell?.lost_s, asLoss)],
	]
		.slice(0, scaling ? 4 : 2)
		.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));

	document.title = command ? `${title} of ${command}` : title;
	return html(
		"section",
		{ id: "summary", "aria-label": "Summary" },
		html("h1", {}, nameOf(command || title)),
		note(`${title} · ${counted(runs, "run")} at ${counted(sizes.length, "size")}`),
		...warnings.map((warning) => html("p", { class: "warning" }, `Warning: ${warning}.`)),
		html("dl", { class: "tiles" }, ...tiles),
	);
}

/** @param {Study} study */
function lossesSection({ scaling, findings }) {
	const items = findings.map((it) =>
		html("li", {}, `${it.text} `, html("span", { class: "on-screen" }, curvesLink(it, "Curves"))),
	);

	return section(
		"findings",
		scaling ? "What stops it scaling" : "What grows",
		[],
		items.length
			? html("ul", {}, ...items)
			: note("No event loses 2% of the run at the last size."),
	);
}

function showStudy() {
	const study = readStudy();
	const sections = [
		lossesSection,
		curvesSection,
		stacksSection,
		stageRowsSection,
		eventRowsSection,
	].flatMap((build) => build(study) || []);

	document
		.getElementById("unread")
		?.replaceWith(html("main", {}, studySummary(study), ...sections));
}

showStudy();
