/* SPDX-License-Identifier: MIT */
/*
 * Settings. Each line of an input is an argument, a variable, a name and value for prof_set, and an
 * event's name. prof never starts, so no setting makes it write anything.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/list.h"
#include "base/values.h"
#include "core/outputs/outputs.h"
#include "core/process/life.h"
#include "core/record/budget.h"
#include "core/record/switches.h"
#include "core/state/configure.h"
#include "fuzz/fuzz.h"
#include "report/report.h"

enum {
	MOST_LINES = 8,
};

static void check_items(const char *list)
{
	char item[PROFI_ITEM_SIZE];
	bool fits = profi_list_fits(list);

	for (const char *before = list; profi_list_next(&list, item); before = list) {
		REQUIRE(list > before && *item && !strchr(item, ',') && !strchr(" \t", *item));
		REQUIRE(!fits || !strchr(" \t", item[strlen(item) - 1]));
	}
	REQUIRE(!*list);
}

/* Only paths below the working folder are looked up. */
static void check_output(const char *item)
{
	const struct profi_name *folder = profi_names_get(&profi_registry.texts, "a%p.b");
	char *path = profi_outputs_expand(item, strlen(item) % 2 ? folder : NULL, false);

	REQUIRE(path && (!profi_format_of(item) || profi_format_of(path) == profi_format_of(item)));
	if (*path != '/' && !strstr(path, ".."))
		REQUIRE(profi_report_check_path(path) <= 0);
	free(path);
}

static void check_value(const char *value)
{
	size_t size = 1 + strlen(value) % 61;
	char *shown = malloc(size);

	PROFI_EACH_SETTING (setting) {
		const char *why = setting->check(value);

		REQUIRE(!why || *why);
	}
	check_items(value);
	REQUIRE(shown && fuzz_is_printable(profi_printable(shown, size, value), ""));
	free(shown);
}

static void check_settings_in_force(void)
{
	const char *outputs = profi_setting_text(profi_setting_find("output"));
	double rate = profi_setting_real(profi_setting_find("sample-hz"));
	double budget = profi_setting_real(profi_setting_find("budget"));
	char item[PROFI_ITEM_SIZE];

	PROFI_EACH_SETTING (setting)
		REQUIRE(!setting->check(profi_setting_text(setting)));
	REQUIRE(rate >= 0 && rate <= 10000 && budget >= 0 && budget <= 100);
	REQUIRE(profi_size_of(profi_setting_text(profi_setting_find("trace-max"))) >= 4096);
	REQUIRE(profi_clock_choice_of(profi_setting_text(profi_setting_find("clock"))) <=
		PROFI_CLOCK_MONOTONIC);
	REQUIRE(profi_outputs_targets(NULL) <= (PROFI_TO_FILES | PROFI_TO_STREAMS));
	while (profi_list_next(&outputs, item))
		check_output(item);
	check_output(profi_setting_text(profi_setting_find("trace")));
}

/* The program keeps all that are not prof's, in their order. */
static void read_arguments(char *const *lines, int count)
{
	char *argv[MOST_LINES + 2] = {"program"};
	int argc = count + 1, kept = 1;
	bool has_ended = false;

	memcpy(argv + 1, lines, (size_t)count * sizeof *lines);
	REQUIRE(profi_settings_read_arguments(&argc, argv) <= 0);
	for (int i = 0; i < count; i++) {
		has_ended = has_ended || strcmp(lines[i], "--") == 0;
		if (has_ended || strncmp(lines[i], "--prof-", 7) != 0)
			REQUIRE(argv[kept++] == lines[i]);
	}
	REQUIRE(argc == kept && !argv[argc]);
}

static void read_environment(char **lines)
{
	char **real = environ;

	environ = lines;
	profi_settings_read_environment();
	environ = real;
}

static void set(const char *line)
{
	const char *equals = strchr(line, '=');
	char *name = strndup(line, strcspn(line, "="));

	REQUIRE(name && profi_set(name, equals ? equals + 1 : NULL) <= 0);
	check_value(equals ? equals + 1 : line);
	free(name);
}

static void match_patterns(const char *text)
{
	struct profi_name *event = profi_names_get(&profi_registry.events, text);

	REQUIRE(event && profi_set_class(event->id, text) == 0);
	REQUIRE(!profi_is_off(event) || *profi_setting_text(profi_setting_find("events-off")) ||
		*profi_setting_text(profi_setting_find("classes-off")));
}

static void forget_everything(void)
{
	for (const struct profi_problem_record *record = profi_registry.problems; record;
	     record = record->next)
		REQUIRE(fuzz_is_printable(record->message->text, ""));
	PROFI_EACH_SETTING (setting) {
		setting->value = NULL;
		setting->source = PROFI_FROM_PROGRAM;
	}
	profi_problems_forget();
	profi_registry.texts = profi_registry.stages = profi_registry.events =
		profi_registry.classes = (struct profi_names){.arena = &profi_registry.arena};
	profi_arena_free(&profi_registry.arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size), *rest = text, *lines[MOST_LINES + 1] = {0};
	int count = 0;

	/* Copied one by one, so that ASan sees a read past the end of any. */
	while (rest && count < MOST_LINES)
		lines[count++] = strdup(strsep(&rest, "\n"));
	for (int i = 0; i < count; i++)
		set(lines[i]);
	read_environment(lines);
	read_arguments(lines, count);
	check_settings_in_force();
	profi_switches_start();
	for (int i = 0; i < count; i++) {
		match_patterns(lines[i]);
		free(lines[i]);
	}
	forget_everything();
	free(text);
	return 0;
}

/* The limits are some thousands of bytes, to which libFuzzer alone would not grow a value. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
	size_t start = fuzz_below(&seed, size + 1);
	size_t length = profi_min(1 + fuzz_below(&seed, 4), size - start);
	size_t total =
		fuzz_below(&seed, 2) ? fuzz_below(&seed, 200) : 3850 + fuzz_below(&seed, 300);
	uint8_t repeated[2 * PROFI_ITEM_SIZE];

	if (!length || fuzz_below(&seed, 50))
		return LLVMFuzzerMutate(data, size, profi_min(most, size + 64));
	for (size_t i = 0; i < total; i++)
		repeated[i] = data[start + i % length];
	return fuzz_splice(data, size, most, start, start, repeated, total);
}
