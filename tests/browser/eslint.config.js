// SPDX-License-Identifier: MIT
import css from "@eslint/css";
import js from "@eslint/js";

const MARKUP_PARSERS = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
	{
		files: ["**/*.js"],
		rules: {
			...js.configs.recommended.rules,
			eqeqeq: "error",
			"no-shadow": "error",
			"no-var": "error",
			"prefer-const": "error",
		},
	},
	{
		files: ["page/**/*.js"],
		rules: {
			// tsc knows the browser's names, and finds any that is undefined.
			"no-undef": "off",
			"no-restricted-properties": ["error", ...MARKUP_PARSERS.map((property) => ({ property }))],
		},
	},
	{
		// These hold functions that run in the browser.
		files: ["report_*.js"],
		rules: { "no-undef": "off" },
	},
	{
		files: ["page/**/*.css"],
		plugins: { css },
		language: "css/css",
		rules: {
			...css.configs.recommended.rules,
			// The colours are all in base.css.
			"css/no-invalid-properties": ["error", { allowUnknownVariables: true }],
			// The few newer properties only refine the look.
			"css/use-baseline": "off",
		},
	},
];
