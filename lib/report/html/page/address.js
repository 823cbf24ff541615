// SPDX-License-Identifier: MIT
// The page's state, which lives in the fragment of its address: #key=value&key=value.

/** @typedef {Record<string, string | number | null>} Changes null takes a key out */

/** @type {(() => void)[]} */
const addressWatchers = [];

/** @param {string} key */
export function kept(key) {
	return new URLSearchParams(location.hash.slice(1)).get(key);
}

/**
 * The present address with some changes, for a link.
 * @param {Changes} changes
 */
export function addressWith(changes) {
	const state = new URLSearchParams(location.hash.slice(1));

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
	history[isStep ? "pushState" : "replaceState"](null, "", address);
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

addEventListener("popstate", tellWatchers);
