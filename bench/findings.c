/* SPDX-License-Identifier: MIT */
/*
 * Whether the first finding names the cause that a program has, and the time that its fixed twin
 * saves. Usage: findings RUNS LAUNCHER FOLDER [NAME...], where the folder has the programs.
 */
#include <jansson.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/phrase.h"
#include "measure.h"

#define TOLERANCE 0.25

enum {
	NO_RANK = -1,
	ANY_RANK = -2,
	TIMINGS = 5,
	MOST_RUNS = 100,
};

static const struct cause {
	const char *name, *program;
	int ranks;
	const char *kind, *event; /* NULL for none */
	int rank;
} causes[] = {
	{"slow_rank", "causes", 4, "slow_rank", NULL, 2},
	{"slow_event", "causes", 4, "slow_rank", "assemble", 1},
	{"many_small_events", "causes", 2, "slow_rank", NULL, 1},
	{"slow_stage", "causes", 4, "slow_rank", "write", 0},
	{"slow_among_polling", "causes", 2, "slow_rank", "solve", 1},
	{"moving_imbalance", "causes", 4, "moving_imbalance", "work", NO_RANK},
	{"moving_in_halo", "causes", 2, "moving_imbalance", "chemistry", NO_RANK},
	{"late_sender", "causes", 2, "late_sender", "prepare", 0},
	{"small_messages", "causes", 2, "small_messages", "swap", NO_RANK},
	{"small_reductions", "causes", 2, "small_messages", "norms", NO_RANK},
	{"drift", "causes", 1, "drift", "step", NO_RANK},
	{"drift_inside", "causes", 2, "drift", "search", NO_RANK},
	{"unequal_threads", "causes", 1, "unequal_threads", "sweep", NO_RANK},
	{"unequal_before_barrier", "causes", 1, "unequal_threads", "sweeps", NO_RANK},
	{"serial_part", "causes", 1, "serial_part", "sort", NO_RANK},
	{"too_short", "causes", 1, "too_short", "add", NO_RANK},
	{"outside_events", "causes", 1, "outside_events", NULL, NO_RANK},
	{"device_transfers", "causes_device", 1, "device_transfers", "upload", NO_RANK},
	{"healthy_reductions", "causes", 4, NULL, NULL, NO_RANK},
	{"healthy_halo", "causes", 2, NULL, NULL, NO_RANK},
	{"healthy_threads", "causes", 1, NULL, NULL, NO_RANK},
	{"healthy_with_warm_up", "causes", 1, NULL, NULL, NO_RANK},
	/* Only if it is named, as it needs a launcher with two hosts. */
	{"slow_host", "causes", 4, "slow_host", "solve", ANY_RANK},
};

static const char *launcher, *folder;

static json_t *run(const struct cause *cause, const char *argument)
{
	const struct profi_phrase path = profi_phrase_of("%s/cause.json", folder);
	char *command;
	json_t *profile;

	/* NOLINTNEXTLINE(cert-env33-c): the launcher is a command line */
	if (asprintf(&command, "%s -n %d env PROF_OUTPUT=%s OMP_WAIT_POLICY=passive %s/%s %s %s",
		     launcher, cause->ranks, path.text, folder, cause->program, cause->name,
		     argument) < 0 ||
	    system(command) != 0) /* NOLINT(cert-env33-c) */
		give_up("%s did not run", cause->name);
	free(command);
	profile = json_load_file(path.text, 0, NULL);
	if (!profile || unlink(path.text))
		give_up("%s left no profile", cause->name);
	return profile;
}

static double number_of(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

static bool has_text(const json_t *object, const char *key, const char *expected)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text && expected ? strcmp(text, expected) == 0 : text == expected;
}

static bool names_cause(const json_t *finding, const struct cause *cause)
{
	const json_t *rank = json_object_get(finding, "rank");

	return has_text(finding, "kind", cause->kind) && has_text(finding, "event", cause->event) &&
	       (cause->rank == ANY_RANK ||
		cause->rank == (json_is_integer(rank) ? json_integer_value(rank) : NO_RANK));
}

static double fixed_s(const struct cause *cause)
{
	double seconds[TIMINGS];

	for (int i = 0; i < TIMINGS; i++) {
		json_t *profile = run(cause, "fixed");

		seconds[i] = number_of(profile, "elapsed_s");
		json_decref(profile);
	}
	return spread_of(seconds, TIMINGS).median;
}

static void judge(const struct cause *cause, int runs)
{
	bool saves = cause->kind && strcmp(cause->kind, "outside_events") != 0;
	double best_s = saves ? fixed_s(cause) : 0, ratios[MOST_RUNS];
	int right = 0;

	for (int i = 0; i < runs; i++) {
		json_t *profile = run(cause, "");
		const json_t *first = json_array_get(json_object_get(profile, "findings"), 0);

		ratios[i] =
			number_of(first, "saves_s") / (number_of(profile, "elapsed_s") - best_s);
		if (names_cause(first, cause) && (!saves || fabs(ratios[i] - 1) <= TOLERANCE))
			right++;
		else
			printf("    wrong, at %.2f: %s\n", ratios[i],
			       first ? json_string_value(json_object_get(first, "text"))
				     : "no finding");
		json_decref(profile);
	}
	printf("  %-22s %2d of %d", cause->name, right, runs);
	if (saves)
		printf(", and states %.2f times the saving",
		       spread_of(ratios, (size_t)runs).median);
	printf("\n");
	(void)fflush(stdout);
}

int main(int argc, char **argv)
{
	int runs = argc > 3 ? (int)strtol(argv[1], NULL, 10) : 0;

	if (runs < 1 || runs > MOST_RUNS)
		give_up("usage: findings RUNS LAUNCHER FOLDER [NAME...]");
	launcher = argv[2];
	folder = argv[3];
	for (const struct cause *cause = causes; cause < causes + sizeof causes / sizeof *causes;
	     cause++) {
		bool is_wanted = argc == 4 && cause->rank != ANY_RANK;

		for (int i = 4; i < argc; i++)
			is_wanted |= strcmp(argv[i], cause->name) == 0;
		if (is_wanted &&
		    access(profi_phrase_of("%s/%s", folder, cause->program).text, X_OK) == 0)
			judge(cause, runs);
		else if (is_wanted)
			printf("  %-22s left out, as it was not built\n", cause->name);
	}
	return 0;
}
