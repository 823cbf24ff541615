/* SPDX-License-Identifier: MIT */
/* For a sanitizer: threads share names, and all that prof gives is read. "fault" adds a real fault,
 * and "spin" never ends.
 */
#include <prof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is_faulty;
static volatile int racy;

static void need(int truth)
{
	if (!truth)
		abort();
}

static int visit(const char *stage, const char *name, const struct prof_perf_info *info, void *arg)
{
	need(strlen(stage) && name[0] && info->time_s >= 0 && !arg);
	return 0;
}

static void on_call(const struct prof_hook_info *info, void *arg)
{
	need(info->size == sizeof *info && info->name[0] && strlen(info->stage_name) && !arg);
}

static void query(prof_event_t event)
{
	struct prof_perf_info info;
	int64_t calls;
	double flops;

	need(strcmp(prof_event_name(event), "kernel") == 0);
	need(prof_get_perf_info(PROF_STAGE_ALL, event, &info) == 0 && info.calls && info.flops > 0);
	need(prof_get_counter(PROF_STAGE_ALL, event, "calls", &calls) == 0 && calls > 0);
	need(prof_get_flops(event, &flops) == 0 && flops > 0);
	need(prof_walk(visit, NULL) == 0);
}

static void *work(void *arg)
{
	prof_event_t event = prof_event("kernel");

	for (int i = 0; i < 300; i++) {
		prof_span_t span;
		char name[32];

		(void)snprintf(name, sizeof name, "step number %d", i);
		PROF_EVENT_START(event);
		PROF_START(name);
		PROF_ATTR_BEGIN("key", name);
		PROF_FLOPS(1);
		PROF_ATTR_END("key");
		PROF_STOP(name);
		need(prof_span_begin("span", &span) == 0 && span.prof_impl_place);
		prof_span_end(&span);
		PROF_EVENT_STOP(event);
	}
	if (is_faulty)
		racy++;
	usleep(20000);
	PROF_STOP("stray");
	query(event);
	return arg;
}

static void run_threads(void)
{
	pthread_t threads[4];

	for (int i = 0; i < 4; i++)
		need(pthread_create(&threads[i], NULL, work, NULL) == 0);
	for (int i = 0; i < 4; i++)
		pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
	const struct prof_hooks hooks = {sizeof hooks, NULL, on_call, on_call, NULL};
	int *volatile fresh = malloc(sizeof *fresh);
	uint64_t id;

	is_faulty = argc > 1 && strcmp(argv[1], "fault") == 0;
	run_threads();
	need(prof_subscribe(&hooks, &id) == 0 && id);
	run_threads();
	need(prof_set_metadata("key", "value") == 0 && prof_report("early.csv") == 0);
	if (argc > 1 && strcmp(argv[1], "spin") == 0) {
		need(fclose(fopen("spinning", "w")) == 0);
		while (!racy)
			continue;
	}
	/* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): that is the fault */
	if (is_faulty && fresh && *fresh == 1)
		puts("by chance");
	free(fresh);
	return 0;
}
