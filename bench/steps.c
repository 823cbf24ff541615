/* SPDX-License-Identifier: MIT */
/*
 * Programs that make something new at each step, and then ask, reset or switch.
 * Usage: steps, which lists the cases, or steps CASE COUNT.
 */
#include <prof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "measure.h"

static char name[32];
static struct prof_perf_info info;
static prof_place_t place;
static pthread_barrier_t turn;

static void record(const char *event)
{
	PROF_START(event);
	PROF_FLOPS(1);
	PROF_STOP(event);
}

static void ask_of_work(void)
{
	prof_get_perf_info(PROF_STAGE_ALL, prof_event("work"), &info);
}

static void annotate(void)
{
	PROF_ATTR_BEGIN("step", name);
	record("work");
	PROF_ATTR_END("step");
}

static void annotate_and_ask(void)
{
	annotate();
	ask_of_work();
}

static void annotate_and_zero(void)
{
	annotate();
	prof_zero_flops(prof_event("work"));
}

static void annotate_ask_and_reset(void)
{
	annotate_and_ask();
	prof_reset();
}

static void *help(void *unused)
{
	for (;;) {
		pthread_barrier_wait(&turn);
		prof_set_place(place);
		record("work");
		prof_set_place(0);
		pthread_barrier_wait(&turn);
	}
	return unused;
}

static void annotate_with_helper_and_ask(void)
{
	pthread_t helper;

	if (!place &&
	    (pthread_barrier_init(&turn, NULL, 2) || pthread_create(&helper, NULL, help, NULL)))
		give_up("cannot start a thread");
	PROF_ATTR_BEGIN("step", name);
	place = prof_get_place();
	pthread_barrier_wait(&turn);
	record("work");
	pthread_barrier_wait(&turn);
	PROF_ATTR_END("step");
	ask_of_work();
}

static void stage_and_ask_of_it(void)
{
	double flops;

	PROF_STAGE_PUSH(name);
	record("work");
	prof_get_stage_info(PROF_STAGE_CURRENT, &info);
	prof_get_flops(prof_event("work"), &flops);
	PROF_STAGE_POP();
}

static void stage_and_ask_of_all(void)
{
	PROF_STAGE_PUSH(name);
	record("work");
	PROF_STAGE_POP();
	prof_get_stage_info(PROF_STAGE_ALL, &info);
	ask_of_work();
}

static void stage_ask_and_reset(void)
{
	PROF_STAGE_PUSH(name);
	PROF_FLOPS(1);
	PROF_STAGE_POP();
	prof_get_stage_info(PROF_STAGE_ALL, &info);
	prof_reset();
}

static void annotate_and_ask_of_setup(void)
{
	prof_stage_t setup = prof_stage("setup");

	annotate();
	PROF_STAGE_PUSH("solve");
	annotate();
	PROF_STAGE_POP();
	prof_get_perf_info(setup, prof_event("work"), &info);
}

static void name_and_reset(void)
{
	record(name);
	prof_reset();
}

static void name_and_switch(void)
{
	record(name);
	prof_set_class(prof_event(name), "steps");
	prof_switch_events(name, 0);
	prof_switch_class("steps", 0);
	prof_switch_events("step *", 1);
}

static void set_a_key(void)
{
	prof_set_metadata(name, "done");
	record("work");
	ask_of_work();
}

static void *record_the_name(void *unused)
{
	PROF_STAGE_PUSH(name);
	record(name);
	record("work");
	PROF_STAGE_POP();
	return unused;
}

static void thread_and_ask(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, record_the_name, NULL) || pthread_join(thread, NULL))
		give_up("cannot start a thread");
	ask_of_work();
}

static const struct {
	const char *name;
	void (*step)(void);
} cases[] = {
	{"annotation, query", annotate_and_ask},
	{"annotation, zeroing", annotate_and_zero},
	{"annotation, query, reset", annotate_ask_and_reset},
	{"annotation on 2 threads", annotate_with_helper_and_ask},
	{"stage, query of it", stage_and_ask_of_it},
	{"stage, query of all", stage_and_ask_of_all},
	{"stage, query, reset", stage_ask_and_reset},
	{"query of a past stage", annotate_and_ask_of_setup},
	{"name, reset", name_and_reset},
	{"name, switches", name_and_switch},
	{"metadata key, query", set_a_key},
	{"thread, query", thread_and_ask},
};

int main(int argc, char **argv)
{
	long steps = argc == 3 ? strtol(argv[2], NULL, 10) : 0;

	for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
		if (argc != 3)
			puts(cases[i].name);
		for (long step = 0; step < steps && strcmp(argv[1], cases[i].name) == 0; step++) {
			(void)snprintf(name, sizeof name, "step %ld", step);
			cases[i].step();
		}
	}
	return 0;
}
