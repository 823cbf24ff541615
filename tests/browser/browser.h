/* SPDX-License-Identifier: MIT */
/* Running the scripts of this folder, which open files in headless Chromium. */
#ifndef TESTS_BROWSER_H
#define TESTS_BROWSER_H

#include "support/test.h"

#define BROWSER_DIR BUILD_DIR "/tests/browser"

static inline void require_browser(void)
{
	if (run_shell("command -v chromium")->status != 0)
		skip_for_lack_of("chromium");
	if (!file_exists(BROWSER_DIR "/installed"))
		skip_for_lack_of("the npm packages of tests/browser");
}

/* The browser keeps what it writes in the scratch folder. */
static inline const struct run *run_script(const char *script, const char *arguments)
{
	return run_shell("XDG_CONFIG_HOME=\"$PWD\" XDG_CACHE_HOME=\"$PWD\" node '%s/%s' %s",
			 BROWSER_DIR, script, arguments);
}

static inline void release_json(void *value)
{
	json_decref(value);
}

/* What a script that must succeed prints. */
static inline json_t *script_result(const char *script, const char *arguments)
{
	return keep(json_loads(assert_success(run_script(script, arguments))->out, 0, NULL),
		    release_json);
}

#endif
