// SPDX-License-Identifier: MIT
// The page of prof diff: the verdict, the flame graph, and the table of changes.
import { facts, html, note } from "../dom.js";
import { readComparison } from "./change.js";
import { changeGraphSection } from "./graph.js";
import { changesSection } from "./rows.js";

/** @param {import("./change.js").Comparison} comparison */
function verdictSection({ headline, basis, warnings, oldCommand, newCommand }) {
	/** @type {[string, string][]} */
	const commands =
		oldCommand === newCommand
			? [["Command", oldCommand]]
			: [
					["Old", oldCommand],
					["New", newCommand],
				];

	return html(
		"section",
		{ id: "summary", "aria-label": "Summary" },
		html("h1", {}, headline),
		note(basis),
		facts(commands.filter(([, command]) => command)),
		...warnings.map((text) => html("p", { class: "warning" }, `Warning: ${text}.`)),
	);
}

function showComparison() {
	const comparison = readComparison();
	const sections = [verdictSection, changeGraphSection, changesSection].map((build) =>
		build(comparison),
	);

	document.title = `Comparison: ${comparison.headline}`;
	document.getElementById("unread")?.replaceWith(html("main", {}, ...sections));
}

showComparison();
