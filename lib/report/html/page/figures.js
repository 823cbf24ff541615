// SPDX-License-Identifier: MIT
// Numbers as text, with three digits as in the text report.

/** @typedef {(value: number) => string} Format */

export const UNAVAILABLE = "–";
const PREFIXES = ["", "k", "M", "G", "T", "P", "E", "Z", "Y"];
const GROUPED = new Intl.NumberFormat("en-US");

/** From here on, three digits round to 1000. */
const NEXT_UNIT = 999.5;

/** @type {Format} */
export function asNumber(x) {
	const size = Math.abs(x);

	if (size >= NEXT_UNIT && size < 1e7) return GROUPED.format(Math.round(x));
	return size && size < 1e-3 ? x.toExponential(2) : size ? x.toPrecision(3) : "0";
}

/** @type {Format} */
export function asCount(count) {
	return Number.isSafeInteger(count) ? GROUPED.format(count) : asNumber(count);
}

/** @type {Format} */
export function asTime(seconds) {
	const ns = seconds * 1e9;

	if (ns >= NEXT_UNIT * 1e6) return `${asNumber(seconds)} s`;
	if (ns >= NEXT_UNIT * 1e3) return `${asNumber(ns / 1e6)} ms`;
	if (ns >= NEXT_UNIT) return `${asNumber(ns / 1e3)} µs`;
	return ns ? `${ns.toFixed(0)} ns` : "0";
}

/** @type {Format} */
export function asShare(share) {
	return share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
}

/**
 * @param {string} unit
 * @returns {Format}
 */
export function amountOf(unit) {
	return (amount) => {
		let i = 0;

		for (; Math.abs(amount) >= NEXT_UNIT && i + 1 < PREFIXES.length; i++) amount /= 1e3;
		return `${i ? asNumber(amount) : Number(amount.toPrecision(3))} ${PREFIXES[i]}${unit}`.trim();
	};
}

/** @type {Format} */
export function asBytes(bytes) {
	return amountOf("B")(bytes);
}

/** @type {Format} */
export function asByteRate(rate) {
	return amountOf("B/s")(rate);
}

/**
 * For the marks of an axis, which need no zeros to show their precision.
 * @param {Format} format
 * @returns {Format}
 */
export function trimmed(format) {
	return (value) => format(value).replace(/\.0+(?!\d)|(\.\d*[1-9])0+(?!\d)/, "$1");
}

/**
 * A metric's key tells its unit.
 * @param {string} key
 * @returns {Format}
 */
export function formatOfKey(key) {
	if (key.endsWith("_s")) return asTime;
	if (/bytes|^memory_/.test(key)) return asBytes;
	if (key.includes("flops")) return amountOf("flop");
	if (key.endsWith("_rank")) return String;
	if (key.endsWith("_rate")) return asShare;
	return key === "imbalance" ? asNumber : asCount;
}

/**
 * @param {number | null | undefined} value
 * @param {Format} format
 */
export function figure(value, format) {
	return typeof value === "number" && Number.isFinite(value) ? format(value) : UNAVAILABLE;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
	return `${asCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}
