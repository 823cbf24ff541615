/* SPDX-License-Identifier: MIT */
/*
 * Times the same cases through several tools. Usage: driver PROGRAM..., with prof's first.
 *
 * A machine may be slow for seconds at a time. So each round goes through every case and tool, and
 * a ratio is always of two timings from the same round.
 */
#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../measure.h"
#include "turn.h"

enum {
	ROUNDS = 301,
	MAX_TOOLS = 4,
};

static struct worker {
	pid_t pid;
	FILE *requests, *answers;
	struct offer offer;
	struct turn turns[CASES][ROUNDS];
} workers[MAX_TOOLS], *workers_end = workers;

static const struct worker *const prof = workers;

static void receive(const struct worker *worker, void *message, size_t size)
{
	if (fread(message, size, 1, worker->answers) != 1)
		give_up("a tool's program has failed");
}

static void start(struct worker *worker, char *program)
{
	char *arguments[] = {program, "turns", NULL};
	posix_spawn_file_actions_t actions;
	int in[2], out[2];

	if (pipe2(in, O_CLOEXEC) || pipe2(out, O_CLOEXEC))
		give_up("cannot make a pipe");
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
	worker->requests = fdopen(in[1], "w");
	worker->answers = fdopen(out[0], "r");
	if (!worker->requests || !worker->answers ||
	    posix_spawn(&worker->pid, program, &actions, NULL, arguments, environ))
		give_up("cannot start %s", program);
	posix_spawn_file_actions_destroy(&actions);
	close(in[0]);
	close(out[1]);
	receive(worker, &worker->offer, sizeof worker->offer);
}

static void finish(const struct worker *worker)
{
	int status;

	fclose(worker->requests);
	fclose(worker->answers);
	if (waitpid(worker->pid, &status, 0) != worker->pid || status)
		give_up("%s has failed", worker->offer.tool);
}

static bool can_do(const struct worker *worker, int which)
{
	return !*worker->offer.cases[which].why_not;
}

static void take_turn(struct worker *worker, int which, int round)
{
	if (!can_do(worker, which) || round % worker->offer.period)
		return;
	if (fputc(which, worker->requests) == EOF || fflush(worker->requests))
		give_up("%s has failed", worker->offer.tool);
	receive(worker, &worker->turns[which][round], sizeof(struct turn));
}

/* Each is made of a tool's turn and prof's in the same round. */
typedef double figure_fn(const struct turn *own, const struct turn *profs);

static double floor_ns(const struct turn *own, const struct turn *profs)
{
	(void)profs;
	return own->floor_ns;
}

static double times_floor(const struct turn *own, const struct turn *profs)
{
	(void)profs;
	return own->pair_ns / own->floor_ns;
}

static double times_prof(const struct turn *own, const struct turn *profs)
{
	return own->pair_ns / profs->pair_ns;
}

static double percent_slower(const struct turn *own, const struct turn *profs)
{
	(void)profs;
	return 100 * own->slowdown;
}

static struct spread over_rounds(const struct worker *worker, int which, figure_fn *figure)
{
	double values[ROUNDS];
	size_t count = 0;

	for (int round = 0; round < ROUNDS; round += worker->offer.period)
		values[count++] = figure(&worker->turns[which][round], &prof->turns[which][round]);
	return spread_of(values, count);
}

static void print_cell(const struct worker *worker, int which, figure_fn *figure)
{
	char cell[64] = "-";

	if (can_do(worker, which) && can_do(prof, which)) {
		struct spread spread = over_rounds(worker, which, figure);
		int digits = spread.median < 10 ? 2 : spread.median < 50;

		(void)snprintf(cell, sizeof cell, "%.*f (%.*f-%.*f)", digits, spread.median, digits,
			       spread.low, digits, spread.high);
	}
	printf(" %18s", cell);
}

static void print_table(const char *title, figure_fn *figure, const struct worker *first)
{
	printf("\n%-22s", title);
	for (const struct worker *worker = first; worker < workers_end; worker++)
		printf(" %18s", worker->offer.tool);
	putchar('\n');
	for (int which = 0; which < CASES; which++) {
		if (figure == percent_slower && prof->turns[which][0].slowdown == 0)
			continue;
		printf("  %-20s", prof->offer.cases[which].name);
		for (const struct worker *worker = first; worker < workers_end; worker++)
			print_cell(worker, which, figure);
		putchar('\n');
	}
}

static void print_results(void)
{
	printf("Medians and quartiles of %d rounds. Each tool counted every call.\n", ROUNDS);
	printf("The floor, two reads of the counter, is %.1f ns.\n",
	       over_rounds(prof, 0, floor_ns).median);
	print_table("Times the floor", times_floor, prof);
	if (workers_end > prof + 1)
		print_table("Times prof", times_prof, prof + 1);
	print_table("Slowdown, percent", percent_slower, prof);
	putchar('\n');
	for (const struct worker *worker = workers; worker < workers_end; worker++) {
		const struct offer *offer = &worker->offer;

		if (offer->period > 1)
			printf("%s took part in one round of %d\n", offer->tool, offer->period);
		for (int which = 0; which < CASES; which++)
			if (!can_do(worker, which))
				printf("%s: the tool \"%s\" %s\n", offer->cases[which].name,
				       offer->tool, offer->cases[which].why_not);
	}
}

int main(int argc, char **argv)
{
	if (argc < 2 || argc > 1 + MAX_TOOLS)
		give_up("usage: driver PROGRAM...");
	for (int i = 1; i < argc; i++) {
		const struct offer *offer = &workers_end->offer;

		start(workers_end, argv[i]);
		if (*offer->why_left_out) {
			printf("%s is left out, as %s\n", offer->tool, offer->why_left_out);
			finish(workers_end);
		} else {
			workers_end++;
		}
	}
	for (int round = 0; round < ROUNDS; round++)
		for (int which = 0; which < CASES; which++)
			for (struct worker *worker = workers; worker < workers_end; worker++)
				take_turn(worker, which, round);
	for (const struct worker *worker = workers; worker < workers_end; worker++)
		finish(worker);
	print_results();
	return 0;
}
