// SPDX-License-Identifier: MIT
// The machine's peaks, from the metadata or from what the reader types over it.
import { follow, kept } from "./address.js";
import { fill, html, keepFrom } from "./dom.js";
import { amountOf, trimmed } from "./figures.js";
import { metadataOf, printable, sumOf, wallOf } from "./profile.js";

/** @typedef {import("./profile.js").Row} Row */
/** @typedef {{flops: number, bandwidth: number}} Peaks each Infinity if not given */

/** A peak's key is that of the metadata and of the address, and its work is a key of events. */
const PEAK_KINDS = [
	{
		key: "peak_flops",
		label: "Peak flop rate",
		work: "flops",
		unit: "flop/s",
		spelt: /^(f(lops?)?(\/s)?)?$/,
	},
	{
		key: "peak_bandwidth",
		label: "Peak memory bandwidth",
		work: "bytes",
		unit: "B/s",
		spelt: /^((b|bytes?)(\/s)?)?$/,
	},
];
const PEAK_PATTERN = /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*(?:([kmgtpe])(i?))?\s*(.*)$/;

/** No machine is slower than this, so a smaller number without a unit can only count giga. */
const SLOWEST_PEAK = 1e6;
const FASTEST_PEAK = 1e24;

/** Caches let events pass the bandwidth of memory, but not by so many times. */
const MOST_TIMES_PEAK = 100;

/**
 * NaN if the text is not a rate of that kind.
 * @param {string} text
 * @param {typeof PEAK_KINDS[0]} kind
 */
function parsePeak(text, { spelt }) {
	const [, digits, exponent = "", prefix, isBinary, unit] =
		PEAK_PATTERN.exec(text.trim().toLowerCase()) ?? [];
	const number = digits && spelt.test(unit) ? Number(digits + exponent) : NaN;

	if (prefix) return number * (isBinary ? 1024 : 1000) ** ("kmgtpe".indexOf(prefix) + 1);
	return !unit && number < SLOWEST_PEAK ? number * 1e9 : number;
}

/**
 * The peak, and a sentence that says how it was read or why it gives no roof.
 * @param {typeof PEAK_KINDS[0]} kind
 * @param {string} text
 * @param {boolean} isTyped
 * @param {number} reached the mean rate of the events
 */
function judgePeak(kind, text, isTyped, reached) {
	const peak = parsePeak(text, kind);
	const format = amountOf(kind.unit);
	const name = isTyped ? kind.label : kind.key;
	const refusal = (/** @type {string} */ why) => ({ peak: Infinity, isWrong: true, says: why });

	if (!text.trim())
		return {
			peak: Infinity,
			says: `${kind.label}: none given. A plain 100 is 100 G${kind.unit}.`,
		};
	if (!(peak > 0 && peak < FASTEST_PEAK))
		return refusal(
			`${name} is "${printable(text)}", not a number of ${kind.unit} such as 100 G or 2.5e12, so it has no roof.`,
		);
	if (peak * MOST_TIMES_PEAK < reached)
		return refusal(
			`${name} is ${format(peak)}, which is impossible: the events ran at ${format(reached)}. It has no roof.`,
		);
	return { peak, says: `${kind.label}: ${format(peak)}${isTyped ? "" : `, from ${kind.key}`}.` };
}

/**
 * @param {import("./profile.js").Profile} profile
 * @param {Row[]} rows the events that the peaks are for
 * @param {(peaks: Peaks) => void} show is called at once too
 */
export function peakFields(profile, rows, show) {
	const verdicts = html("p", { class: "note verdicts", role: "status" });
	const fields = PEAK_KINDS.map((kind) => {
		const stored = metadataOf(profile, kind.key) ?? "";
		const box = html("input", { placeholder: `G${kind.unit}`, spellcheck: "false" });
		const reached = sumOf(rows, (row) => row[kind.work]) / sumOf(rows, wallOf);
		const peak = parsePeak(stored, kind);
		// With its unit, so that it means the same when it is edited.
		const filled =
			peak > 0 && peak < FASTEST_PEAK ? trimmed(amountOf(kind.unit))(peak) : stored;

		box.addEventListener("input", () =>
			keepFrom(
				box,
				{ [kind.key]: box.value === filled ? null : box.value },
				kept(kind.key) === null,
			),
		);
		return { kind, stored, box, reached, filled };
	});

	follow(
		PEAK_KINDS.map(({ key }) => key),
		() => {
			const judged = fields.map(({ kind, stored, box, reached, filled }) => {
				const typed = kept(kind.key);
				const verdict = {
					isWrong: false,
					...judgePeak(kind, typed ?? stored, typed !== null, reached),
				};

				box.value = typed ?? filled;
				box.ariaInvalid = String(verdict.isWrong);
				return verdict;
			});

			fill(
				verdicts,
				judged.map(({ isWrong, says }) =>
					html(isWrong ? "strong" : "span", {}, `${says} `),
				),
			);
			show({ flops: judged[0].peak, bandwidth: judged[1].peak });
		},
	);
	return html(
		"div",
		{ class: "peaks" },
		...fields.map(({ kind, box }) => html("label", { class: "on-screen" }, kind.label, box)),
		verdicts,
	);
}
