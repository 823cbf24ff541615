/* SPDX-License-Identifier: MIT */
/*
 * A job of two ranks, as written against the first release, with every call and macro of prof.h,
 * prof_ffi.h and prof_mpi.h. It is never edited: every later release must build and run it.
 *
 * It writes profile.json in mid-run. With an argument, it is then killed.
 */
#include <prof_ffi.h>
#include <prof_mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition)

/* As Kokkos would call libprof-kokkos.so, which holds a second copy of prof. */
struct space {
	char name[64];
};
void kokkosp_allocate_data(struct space space, const char *label, const void *data, uint64_t size);

static int rank;

static void check(int holds, const char *condition)
{
	if (!holds) {
		fprintf(stderr, "not true: %s\n", condition);
		exit(1);
	}
}

static void describe(void)
{
	CHECK(prof_set("output", "none") == 0);
	CHECK(prof_set_metadata("command", "./solver") == 0);
	CHECK(prof_set_metadata("host", "node") == 0);
	CHECK(prof_set_metadata("cpu", "processor") == 0);
	CHECK(prof_set_metadata("mesh", "cube \xff") == 0);
	CHECK(strlen(PROF_VERSION) > 0);
}

static void one_call(prof_event_t event)
{
	PROF_EVENT_START(event);
	PROF_FLOPS(7);
	PROF_EVENT_STOP(event);
}

static void count_callback(const struct prof_hook_info *info, void *count)
{
	CHECK(info->version >= PROF_HOOK_VERSION && info->size >= sizeof *info);
	++*(int *)count;
}

/* Of the five calls only the last counts, and its flops are zeroed. */
static void switch_off_and_on(void)
{
	prof_event_t event = prof_event("switched");
	int callbacks = 0;
	struct prof_hooks hooks = {sizeof hooks, &callbacks, count_callback, count_callback, NULL};
	double flops;
	uint64_t id = 0;

	one_call(event);
	CHECK(prof_reset() == 0 && prof_subscribe(&hooks, &id) == 0);
	CHECK(prof_pause() == 0);
	one_call(event);
	CHECK(prof_resume() == 0 && prof_switch_events("switch*", 0) == 0);
	one_call(event);
	CHECK(prof_switch_events("switch*", 1) == 0 && prof_set_class(event, "kernels") == 0);
	CHECK(prof_switch_class("kernels", 0) == 0);
	one_call(event);
	CHECK(prof_switch_class("kernels", 1) == 0);
	one_call(event);
	CHECK(prof_unsubscribe(id) == 0 && callbacks == 2);
	CHECK(prof_get_flops(event, &flops) == 0 && flops == 7 && prof_zero_flops(event) == 0);
	CHECK(strcmp(prof_event_name(event), "switched") == 0);
}

static void *assemble(void *unused)
{
	PROF_FUNCTION();
	CHECK(prof_mark_thread(PROF_THREAD_WORKER | PROF_THREAD_THROTTLED) == 0);
	for (int i = 0; i < 10; i++) {
		PROF_SCOPE("element");
		PROF_FLOPS(100);
		PROF_BYTES(64);
	}
	return unused;
}

static void set_up(void)
{
	prof_stage_push("setup");
	for (int i = 0; i < 2; i++) {
		pthread_t thread;

		CHECK(pthread_create(&thread, NULL, assemble, NULL) == 0);
		CHECK(pthread_join(thread, NULL) == 0);
	}
	prof_attr_begin("file", "caf\xe9");
	prof_start("read");
	prof_event_start(prof_event("read"));
	prof_bytes(4096);
	prof_event_stop(prof_event("read"));
	prof_stop("read");
	prof_attr_end("file");
	prof_flops(0.5);
	kokkosp_allocate_data((struct space){"Host"}, "mesh", &rank, rank ? 3000 : 1000);
	prof_stage_pop();
}

static void communicate(void)
{
	double out[100] = {0}, in[100], *window_base;
	MPI_Win window;
	MPI_File file;

	PROF_START("exchange");
	for (int i = 0; i < 3; i++)
		MPI_Sendrecv(out, 100 - 50 * rank, MPI_DOUBLE, 1 - rank, 0, in, 100, MPI_DOUBLE,
			     1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	MPI_Allreduce(out, in, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
	PROF_STOP("exchange");

	PROF_START("save");
	MPI_Win_allocate(sizeof out, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window_base, &window);
	MPI_Win_fence(0, window);
	MPI_Put(out, 4, MPI_DOUBLE, 1 - rank, 0, 4, MPI_DOUBLE, window);
	MPI_Win_fence(0, window);
	MPI_Win_free(&window);
	MPI_File_open(MPI_COMM_SELF, rank ? "1.dat" : "0.dat",
		      MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
		      &file);
	MPI_File_write_at(file, 0, out, 10, MPI_DOUBLE, MPI_STATUS_IGNORE);
	MPI_File_read_at(file, 0, in, 5, MPI_DOUBLE, MPI_STATUS_IGNORE);
	MPI_File_close(&file);
	PROF_STOP("save");
}

static void compute(void)
{
	CHECK(prof_set_gauge("block", 64) == 0 && prof_trace_objects(1, 2, 3) == 0);
	PROF_ATTR_BEGIN("solver", "cg");
	CHECK(prof_device_record("kernel", 1000, 6000, 2000, 0) == 0);
	CHECK(prof_device_record("upload", 7000, 8000, 0, 512) == 0 && prof_fence() == 0);
	for (int i = 0; i < (rank ? 200000 : 0); i++) {
		PROF_START("tiny");
		PROF_STOP("tiny");
	}
	usleep(20000);
	PROF_ATTR_END("solver");
	PROF_STOP("never started");
}

static int add_elements(const char *stage, const char *name, const struct prof_perf_info *info,
			void *sum)
{
	if (strcmp(stage, "setup") == 0 && strcmp(name, "element") == 0)
		*(uint64_t *)sum += info->calls;
	return 0;
}

static void query(void)
{
	prof_stage_t setup = prof_stage("setup");
	prof_event_t element = prof_event("element"), step = prof_event("step");
	struct prof_perf_info info;
	uint64_t calls = 0;
	int64_t bytes;

	CHECK(prof_get_perf_info(PROF_STAGE_ALL, element, &info) == 0 && info.calls == 20);
	CHECK(!(info.flags & (PROF_INFO_ESTIMATED | PROF_INFO_MISUSED | PROF_INFO_TORN)));
	CHECK(prof_get_perf_info_sized(setup, element, &info, sizeof info) == 0 &&
	      info.flops == 2000);
	CHECK(prof_get_thread_info(PROF_STAGE_CURRENT, step, &info) == 0 &&
	      info.flags & PROF_INFO_OPEN);
	CHECK(prof_get_thread_info_sized(setup, element, &info, sizeof info) == 0 && !info.calls);
	CHECK(prof_get_stage_info(setup, &info) == 0 && info.flops == 2000.5);
	CHECK(prof_get_stage_info_sized(setup, &info, sizeof info) == 0 && info.calls == 1);
	CHECK(prof_get_counter(setup, element, "bytes", &bytes) == 0 && bytes == 1280);
	CHECK(prof_walk(add_elements, &calls) == 0 && calls == 20);
	CHECK(prof_walk_sized(add_elements, &calls, sizeof info) == 0 && calls == 40);
	CHECK(prof_mpi_get_perf_info(MPI_COMM_WORLD, setup, element, &info) == 0 &&
	      info.calls == 40 && info.ranks == 2);
}

int main(int argc, char **argv)
{
	int provided;

	describe();
	MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	CHECK(prof_init(&argc, &argv) == 0);
	switch_off_and_on();
	set_up();
	PROF_STAGE_PUSH("solve");
	PROF_START("step");
	communicate();
	compute();
	query();
	CHECK(prof_report("none") == 0 && prof_finalize() == 0);
	CHECK(prof_mpi_report(MPI_COMM_WORLD, "profile.json") == 0);
	PMPI_Barrier(MPI_COMM_WORLD);
	if (argc > 1)
		raise(SIGKILL);
	PROF_STOP("step");
	PROF_STAGE_POP();
	return MPI_Finalize();
}
