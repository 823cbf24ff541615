/* SPDX-License-Identifier: MIT */
/* Building the programs of this suite, and reading their hot spots. */
#ifndef TESTS_HOTSPOTS_SPOTS_H
#define TESTS_HOTSPOTS_SPOTS_H

#include "link/outside.h"
#include "profile/spots.h"
#include "support/json_details.h"

#define PROF "'" BUILD_DIR "/bin/prof' "
#define RUN PROF "run "
#define SOURCES "'" SOURCE_DIR "/tests/hotspots/programs'/"
#define FLAGS " -O1 -g -D_GNU_SOURCE -pthread -I'" SOURCE_DIR "/include' -L'" BUILD_DIR "' "

/* BOTH_SOURCES(name) { ... } is two tests, whose body puts `source` before its commands. */
#define BOTH_SOURCES(name)                                           \
	static void name(const char *source);                        \
	TEST(name##_with_perf_events)                                \
	{                                                            \
		name("env ");                                        \
	}                                                            \
	TEST(name##_with_timers)                                     \
	{                                                            \
		assert_builds("cc " SOURCES "no_perf.c -o no_perf"); \
		name("./no_perf env ");                              \
	}                                                            \
	static void name(const char *source)

static inline bool text_is(const json_t *spot, const char *key, const char *text)
{
	const char *value = json_string_value(member(spot, key));

	return value && text ? strcmp(value, text) == 0 : value == text;
}

/* In a list of the profile. A NULL event is the time outside any. NULL if there is none. */
static inline json_t *find_in(const json_t *list, const char *event, const char *function)
{
	for (size_t i = 0; i < json_array_size(list); i++)
		if (text_is(json_array_get(list, i), "event", event) &&
		    text_is(json_array_get(list, i), "function", function))
			return json_array_get(list, i);
	return NULL;
}

static inline json_t *find_spot(const json_t *profile, const char *event, const char *function)
{
	return find_in(member(profile, "hotspots"), event, function);
}

static inline json_t *spot(const json_t *profile, const char *event, const char *function)
{
	json_t *found = find_spot(profile, event, function);

	if (!found)
		fail_with("%s is no hot spot of %s in %s", function, event ? event : "no event",
			  (char *)keep(json_dumps(member(profile, "hotspots"), 0), free));
	return found;
}

static inline uint64_t samples_of(const json_t *profile, const char *event, const char *function)
{
	const json_t *found = find_spot(profile, event, function);

	return found ? count_of(found, "samples") : 0;
}

static inline double sum_in(const json_t *profile, const char *event, const char *key)
{
	const json_t *spots = member(profile, "hotspots");
	double sum = 0;

	for (size_t i = 0; i < json_array_size(spots); i++)
		if (text_is(json_array_get(spots, i), "event", event))
			sum += real_of(json_array_get(spots, i), key);
	return sum;
}

static inline void build_acts(const char *flags)
{
	assert_builds("cc" FLAGS SOURCES "acts.c -o acts -ldl -Wno-unknown-pragmas %s", flags);
}

/* The command comes after the variables, as in "./acts idle". */
static inline json_t *sampled(const char *source, const char *command)
{
	return profile_of(format("%s PROF_HOTSPOTS=1000 %s", source, command));
}

/* The number of the first line that has the text, in a file of programs/. */
static inline uint64_t line_with(const char *file, const char *text)
{
	const struct run *run = run_shell("grep -nF -m1 '%s' " SOURCES "%s", text, file);

	return strtoull(assert_success(run)->out, NULL, 10);
}

#endif
