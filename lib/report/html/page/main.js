// SPDX-License-Identifier: MIT
// Puts the page together. A section that has no data gives false.
import { callTreeSection } from "./calltree.js";
import { html, linkWith } from "./dom.js";
import { eventsSection } from "./events.js";
import { matrixSection } from "./matrix.js";
import { readProfile } from "./profile.js";
import { ranksSection } from "./ranks.js";
import { rooflineSection } from "./roofline.js";
import { callersSection, hotSpotsSection } from "./spots.js";
import {
	findingsSection,
	problemsSection,
	runSection,
	stagesSection,
	summarySection,
} from "./summary.js";
import { timelineSection } from "./timeline.js";

function showReport() {
	const profile = readProfile();
	const sections = [
		findingsSection,
		problemsSection,
		callTreeSection,
		stagesSection,
		eventsSection,
		hotSpotsSection,
		callersSection,
		ranksSection,
		matrixSection,
		timelineSection,
		rooflineSection,
		runSection,
	].flatMap((build) => build(profile) || []);
	const links = sections.map((part) =>
		linkWith({ at: part.id }, part.querySelector("h2")?.textContent),
	);
	const brand = linkWith({ at: "summary" }, "prof");

	document
		.getElementById("unread")
		?.replaceWith(
			html("nav", { "aria-label": "Sections" }, html("div", {}, brand, ...links)),
			html("main", {}, summarySection(profile), ...sections),
		);
}

showReport();
