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

static void append(struct list *list, const char *name, void (*body)(void))
{
	assert_true(list->count < MAX_ENTRIES);
	list->entries[list->count++] = (struct entry){name, body};
}

void register_test(const char *name, void (*body)(void))
{
	append(&tests, name, body);
}

void register_scenario(const char *name, void (*body)(void))
{
	append(&scenarios, name, body);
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

static int run_matching_tests(const char *pattern)
{
	static struct CMUnitTest units[MAX_ENTRIES];
	size_t count = 0;

	for (struct entry *test = tests.entries; test < tests.entries + tests.count; test++)
		if (fnmatch(pattern, test->name, 0) == 0)
			units[count++] =
				(struct CMUnitTest){test->name, run_body, set_up, tear_down, test};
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
