// SPDX-License-Identifier: MIT
import js from "@eslint/js";

export default [
	js.configs.recommended,
	{ rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
];
