// SPDX-License-Identifier: MIT
// Making elements. Strings become text nodes, and nothing here parses markup.
import { addressWith, follow, keep, kept, keyOfLabel } from "./address.js";

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number>} Attributes */

/** @type {Record<string, string>} */
export const FLAG_MEANINGS = {
	estimated: "not every figure was measured",
	open: "a call had not finished, and counts up to where it was cut",
	misused: "its starts and stops did not match",
	torn: "read in mid-update, so its figures may disagree by a call",
	bounded: "its wall time is a lower bound, so its rates may be less",
	partial: "lacks the work of parallel regions that prof could not see",
	workers: "holds the time of other threads or of spans, which its callers' time leaves out",
	"re-entered": "only the outermost calls are counted and timed",
};

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, children) {
	element.replaceChildren();
	for (const child of children) if (child) element.append(child);
	return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function assign(element, attributes) {
	for (const [name, value] of Object.entries(attributes))
		element.setAttribute(name, String(value));
	return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
	return fill(assign(document.createElement(tag), attributes), children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
	return fill(
		assign(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes),
		children,
	);
}

/**
 * Sets an element's left edge and width, as fractions of its parent's width.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {number} from
 * @param {number} to
 */
export function spanning(element, from, to) {
	element.style.left = `${100 * from}%`;
	element.style.width = `${100 * (to - from)}%`;
	return element;
}

/**
 * @param {Child} label
 * @param {() => void} action
 */
export function button(label, action, attributes = {}) {
	const element = html("button", { type: "button", ...attributes }, label);

	element.addEventListener("click", action);
	return element;
}

/**
 * Unlike `disabled`, this lets a button keep the keyboard's focus.
 * @param {HTMLElement} element
 * @param {boolean} isEnabled
 */
export function enable(element, isEnabled) {
	element.setAttribute("aria-disabled", String(!isEnabled));
}

/**
 * A link within the page, which leaves the rest of its state as that is at the time.
 * @param {import("./address.js").Changes} changes
 * @param {Child[]} children
 */
export function linkWith(changes, ...children) {
	const anchor = html("a", { href: addressWith(changes) }, ...children);

	for (const type of ["pointerdown", "focus", "click"])
		anchor.addEventListener(type, () => assign(anchor, { href: addressWith(changes) }));
	return anchor;
}

/**
 * Keeps what a control changed along with its section, where whoever gets the address will begin.
 * @param {Element} control
 * @param {import("./address.js").Changes} changes
 */
export function keepFrom(control, changes, isStep = true) {
	keep({ at: control.closest("section")?.id ?? null, ...changes }, isStep);
}

/**
 * The changes that take the tables beside a filter back to their first rows.
 * @param {Element} control
 */
function rewound(control) {
	const tables = control.closest("section")?.querySelectorAll("[data-place]") ?? [];
	const keys = Array.from(tables, (table) => table.getAttribute("data-place")?.split(" ") ?? []);

	return Object.fromEntries(keys.flat().map((key) => [key, null]));
}

/**
 * Its text is kept in the address. The first search comes once the caller has returned.
 * @param {string} label
 * @param {(matches: ((name: string) => boolean) | null) => void} search gets null for no text
 */
export function searchBox(label, search) {
	const key = keyOfLabel(label);
	const box = html("input", {
		type: "search",
		placeholder: label,
		"aria-label": label,
		spellcheck: "false",
	});
	let searched = "";

	function show() {
		const text = kept(key) ?? "";
		const wanted = text.trim().toLowerCase();

		if (box.value !== text) box.value = text;
		if (wanted === searched) return;
		searched = wanted;
		search(wanted ? (name) => name.toLowerCase().includes(wanted) : null);
	}

	box.addEventListener("input", () =>
		keepFrom(box, { ...rewound(box), [key]: box.value || null }, !kept(key) || !box.value),
	);
	queueMicrotask(() => follow([key], show));
	return box;
}

/**
 * A menu whose choice is kept in the address, unless it is the first. It chooses once at the start.
 * @param {string} key
 * @param {string} label
 * @param {string[]} options
 * @param {(index: number) => void} choose
 * @param {boolean} isFilter whether it chooses the rows of the tables beside it
 */
export function keptMenu(key, label, options, choose, isFilter = false) {
	const list = fill(
		html("select", { "aria-label": label }),
		options.map((option) => html("option", {}, option)),
	);

	list.addEventListener("change", () =>
		keepFrom(list, {
			...(isFilter && rewound(list)),
			[key]: list.selectedIndex ? options[list.selectedIndex] : null,
		}),
	);
	follow([key], () => {
		list.selectedIndex = Math.max(0, options.findIndex((option, i) => i && option === kept(key)));
		choose(list.selectedIndex);
	});
	return list;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, () => void>} actions by the key's name
 */
export function onKeys(element, actions) {
	element.addEventListener("keydown", (event) => {
		if (event.altKey || event.ctrlKey || event.metaKey || !Object.hasOwn(actions, event.key))
			return;
		event.preventDefault();
		actions[event.key]();
	});
}

/** @type {WeakMap<Element, () => void>} */
const chartDrawers = new WeakMap();

/**
 * Draws once the element is in the page, and again whenever its width changes.
 * @param {HTMLElement} element
 * @param {() => void} draw
 */
export function onWidth(element, draw) {
	let width = 0;
	const fit = () => {
		if (!element.clientWidth || element.clientWidth === width) return;
		width = element.clientWidth;
		draw();
	};

	chartDrawers.set(assign(element, { "data-chart": "" }), fit);
	new ResizeObserver(() => requestAnimationFrame(fit)).observe(element);
}

/** Does at once what onWidth would do a little later: too late for scrolling, and for printing. */
export function fitCharts() {
	for (const chart of document.querySelectorAll("[data-chart]")) chartDrawers.get(chart)?.();
}

addEventListener("DOMContentLoaded", fitCharts);

/** @param {string} id of an element that holds JSON */
export function readData(id) {
	return JSON.parse(document.getElementById(id)?.textContent ?? "");
}

/** @param {string} name */
export function visibleName(name) {
	return name.trim() ? name : `"${name}"`;
}

/**
 * Leaves out the middle of a long name, as names that are alike tend to differ at one end.
 * @param {string} name
 * @param {number} most letters to keep
 */
export function abridged(name, most) {
	const letters = [...visibleName(name)];
	const tail = Math.floor(most / 3);

	if (letters.length > most) letters.splice(most - tail, letters.length - most, "…");
	return letters.join("");
}

/** @param {string} name */
export function nameOf(name) {
	return html("bdi", { class: "name", title: name }, visibleName(name));
}

/** @param {import("./profile.js").Row} row */
export function flagsOf(row) {
	return row.reentries ? [...row.flags, "re-entered"] : row.flags;
}

/** @param {string} flag */
export function badge(flag) {
	return html("span", { class: "badge", title: FLAG_MEANINGS[flag] ?? flag }, flag);
}

/** @param {Child[]} children */
export function note(...children) {
	return html("p", { class: "note" }, ...children);
}

/** @param {[string, Child][]} pairs */
export function facts(pairs) {
	const items = pairs.map(([key, value]) =>
		html("div", {}, html("dt", {}, nameOf(key)), html("dd", {}, value)),
	);

	return fill(html("dl", { class: "facts" }), items);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child[]} tools what stands beside the title
 * @param {Child[]} children
 */
export function section(id, title, tools, ...children) {
	const head = html("header", {}, html("h2", { id: `${id}-title` }, title), ...tools);

	return html("section", { id, "aria-labelledby": `${id}-title` }, head, ...children);
}
