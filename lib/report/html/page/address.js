// SPDX-License-Identifier: MIT
// The page's state, which lives in the fragment of its address: #key=value&key=value.

/** @typedef {Record<string, string | number | null>} Changes null takes a key out */

/** Marks an entry of the history, so that a return to it leaves the scrolling to the browser. */
const VISITED = "visited";

/** @type {(() => void)[]} */
const addressWatchers = [];

/** A plain anchor, such as #events, stands for #at=events. */
function addressState() {
	return new URLSearchParams(location.hash.slice(1).replace(/^[\w-]+$/, "at=$&"));
}

/** @param {string} key */
export function kept(key) {
	return addressState().get(key);
}

/**
 * The key for what has a label, such as a table.
 * @param {string} label
 */
export function keyOfLabel(label) {
	return label.toLowerCase().replaceAll(" ", "-");
}

/**
 * The present address with some changes, for a link.
 * @param {Changes} changes
 */
export function addressWith(changes) {
	const state = addressState();

	for (const [key, value] of Object.entries(changes))
		if (value === null) state.delete(key);
		else state.set(key, String(value));
	return `#${state}`;
}

function tellWatchers() {
	for (const look of addressWatchers) look();
}

/**
 * @param {Changes} changes
 * @param {boolean} isStep whether Back returns to the state before, which is not so for each letter typed
 */
export function keep(changes, isStep = true) {
	const address = addressWith(changes);

	if (address === addressWith({})) return;
	history[isStep ? "pushState" : "replaceState"](VISITED, "", address);
	tellWatchers();
}

/**
 * Calls a function now, and whenever one of the keys changes. Anyone may have typed their values.
 * @param {string[]} keys
 * @param {() => void} show
 */
export function follow(keys, show) {
	let shown = "";
	const look = () => {
		const values = JSON.stringify(keys.map(kept));

		if (values === shown) return;
		shown = values;
		show();
	};

	addressWatchers.push(look);
	look();
}

/** Takes the view and the keyboard to the section that "at" names, or to the row in it that the address picks. */
function reveal() {
	const place = document.getElementById(kept("at") ?? "");
	const target = place?.querySelector(".picked") ?? place;

	if (!(target instanceof HTMLElement)) return;
	target.tabIndex = -1;
	target.focus({ preventScroll: true });
	target.scrollIntoView();
}

/** @param {unknown} mark of the entry of the history */
function arrive(mark) {
	tellWatchers();
	if (mark === VISITED) return;
	history.replaceState(VISITED, "");
	reveal();
}

addEventListener("popstate", (event) => arrive(event.state));
addEventListener("load", () => arrive(history.state));
