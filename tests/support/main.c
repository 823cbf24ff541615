/* SPDX-License-Identifier: MIT */
/* The main of every test program: it runs the tests, or else the one scenario it was asked for. */
#include "support/test.h"

#include <fnmatch.h>
#include <pthread.h>

enum {
	MAX_ENTRIES = 256
};

struct entry {
	const char *name;
	void (*body)(void);
	bool heavy;
};

struct list {
	struct entry entries[MAX_ENTRIES];
	size_t count;
};

struct kept {
	struct kept *next;
	void *pointer;
	void (*release)(void *);
};

int scenario_argc;
char **scenario_argv;

static struct list tests, scenarios;
static struct kept *kept;
static pthread_mutex_t kept_lock = PTHREAD_MUTEX_INITIALIZER;

static void append(struct list *list, struct entry entry)
{
	assert_true(list->count < MAX_ENTRIES);
	list->entries[list->count++] = entry;
}

void register_test(const char *name, void (*body)(void))
{
	append(&tests, (struct entry){.name = name, .body = body});
}

void register_heavy_test(const char *name, void (*body)(void))
{
	append(&tests, (struct entry){.name = name, .body = body, .heavy = true});
}

void register_scenario(const char *name, void (*body)(void))
{
	append(&scenarios, (struct entry){.name = name, .body = body});
}

const char *scenario_name(void (*body)(void))
{
	for (size_t i = 0; i < scenarios.count; i++)
		if (scenarios.entries[i].body == body)
			return scenarios.entries[i].name;
	fail_with("the function was not defined with SCENARIO");
}

void *keep(void *pointer, void (*release)(void *))
{
	struct kept *item = pointer ? malloc(sizeof *item) : NULL;

	if (!item)
		fail_with("out of memory");
	pthread_mutex_lock(&kept_lock);
	*item = (struct kept){kept, pointer, release};
	kept = item;
	pthread_mutex_unlock(&kept_lock);
	return pointer;
}

static int set_up(void **state)
{
	(void)state;
	clear_inherited_settings();
	return scratch_enter();
}

static int tear_down(void **state)
{
	(void)state;
	while (kept) {
		struct kept *item = kept;

		kept = item->next;
		item->release(item->pointer);
		free(item);
	}
	return scratch_leave();
}

static void run_body(void **state)
{
	const struct entry *test = *state;

	test->body();
}

/* The pattern is a tier, or else a glob of names. */
static bool matches(const char *pattern, const struct entry *test)
{
	return strcmp(pattern, test->heavy ? "--heavy" : "--light") == 0 ||
	       fnmatch(pattern, test->name, 0) == 0;
}

static int run_matching_tests(const char *pattern)
{
	static struct CMUnitTest units[MAX_ENTRIES];
	size_t count = 0;

	for (struct entry *test = tests.entries; test < tests.entries + tests.count; test++)
		if (matches(pattern, test))
			units[count++] =
				(struct CMUnitTest){test->name, run_body, set_up, tear_down, test};
	if (count == 0 && strcmp(pattern, "--heavy") == 0) {
		puts("1..0"); /* TAP's empty plan */
		return EXIT_SUCCESS;
	}
	if (count == 0) {
		fprintf(stderr, "no test matches %s\n", pattern);
		return EXIT_FAILURE;
	}
	/* cmocka's macro for this needs an array whose length is known at compile time. */
	if (_cmocka_run_group_tests(program_invocation_short_name, units, count, NULL, NULL))
		return EXIT_FAILURE;
	return EXIT_SUCCESS;
}

static int run_named_scenario(const char *name)
{
	for (size_t i = 0; i < scenarios.count; i++) {
		if (strcmp(scenarios.entries[i].name, name) == 0) {
			scenarios.entries[i].body();
			return EXIT_SUCCESS;
		}
	}
	fprintf(stderr, "no scenario is named %s\n", name);
	return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	const char *scenario = getenv(SCENARIO_VARIABLE);

	if (scenario) {
		scenario_argc = argc;
		scenario_argv = argv;
		return run_named_scenario(scenario);
	}
	/* Keeps results and diagnostics in order when both go to one log. */
	setvbuf(stdout, NULL, _IOLBF, 0);
	return run_matching_tests(argc > 1 ? argv[1] : "*");
}
