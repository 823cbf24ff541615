/* SPDX-License-Identifier: MIT */
/*
 * seeds PARTS [VARIABLE=VALUE]...: runs the parts that the letters name, and leaves what prof made
 * of them in the folders settings, packed, live and json.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/process/calls.h"
#include "core/snapshot/snapshot.h"
#include "core/state/configure.h"
#include "core/state/registry.h"
#include "profile/pack.h"
#include "report/report.h"
#include "services/counters/counters.h"

static void start_counting(const char *const *names, unsigned count)
{
	(void)names;
	profi_counter_unavailable(count - 1, "the last one never is");
}

static uint32_t count(void **state, int64_t *values)
{
	static _Thread_local int64_t readings;

	(void)state;
	values[0] = ++readings * 1000;
	values[1] = readings * 700;
	return 3;
}

/* So that the seeds have counters on a machine that has none. */
const struct profi_counter_source profi_counter_source = {.start = start_counting, .read = count};

static void nest(void)
{
	for (useconds_t i = 0; i < 3; i++) {
		PROF_START("outer");
		PROF_START("inner");
		PROF_START("inner");
		usleep(2000 + 500 * i);
		PROF_STOP("inner");
		PROF_STOP("inner");
		PROF_STOP("outer");
	}
}

static void stage(void)
{
	PROF_STAGE_PUSH("solve");
	PROF_START("step");
	PROF_STOP("step");
	prof_pause();
	prof_resume();
	PROF_STAGE_POP();
}

static void work(void)
{
	PROF_FLOPS(5);
	for (int i = 1; i < 4; i++) {
		PROF_START("kernel");
		PROF_FLOPS(1e6 * i);
		PROF_BYTES(4096);
		PROF_STOP("kernel");
	}
}

static void *work_on_thread(void *unused)
{
	work();
	return unused;
}

static void threads(void)
{
	pthread_t thread;

	for (int i = 0; i < 2; i++)
		if (pthread_create(&thread, NULL, work_on_thread, NULL) == 0)
			pthread_join(thread, NULL);
}

static void device(void)
{
	prof_set_metadata("opencl_device.0.name", "a device");
	prof_device_record("outside", 10, 500, 0, 0);
	PROF_START("launch");
	prof_device_record("gemm", 1000, 90000, 1e7, 0);
	prof_device_record("copy", 90000, 99000, 0, 65536);
	PROF_STOP("launch");
}

static void messages(void)
{
	prof_event_t send = prof_event("MPI_Send");

	prof_set_class(send, "MPI");
	PROF_START("exchange");
	for (uint32_t peer = 0; peer < 5; peer++) {
		struct profi_charges charges = {0};

		PROF_EVENT_START(send);
		for (enum profi_count id = 0; id < PROFI_COUNT_MPI_TIME; id++)
			profi_charge(&charges, id, peer);
		profi_core()->tally_message(profi_self(), peer - 1, UINT64_C(1) << 5 * peer);
		profi_core()->stop_counted(profi_self(), send, &charges, PROFI_COUNT_MPI_TIME);
	}
	PROF_STOP("exchange");
}

static void misuse(void)
{
	PROF_STOP("stray");
	PROF_START("first");
	PROF_START("second");
	PROF_STOP("first");
	PROF_STOP("second");
}

static void odd_names(void)
{
	prof_set_metadata("key\xff", "\"</script>\n");
	prof_set_class(prof_event("=1;\xe6\x97\xa5\xff\x1b"), "\\\xfe");
	PROF_START("=1;\xe6\x97\xa5\xff\x1b");
	PROF_STOP("=1;\xe6\x97\xa5\xff\x1b");
	profi_core()->note_level("Host", 1 << 20);
}

static void brief_calls(void)
{
	for (int i = 0; i < 200000; i++) {
		PROF_START("brief");
		PROF_STOP("brief");
	}
}

static void gauges(void)
{
	prof_set_gauge("thread_cap", 2);
	prof_set_gauge("residual", -0.5);
	PROF_START("sampled");
	usleep(4000);
	PROF_STOP("sampled");
}

static const char letters[] = "estwdmcpnbg";
static void (*const parts[])(void) = {nest, stage,  threads,   work,        device, messages,
				      work, misuse, odd_names, brief_calls, gauges};

static void save(const char *folder, const char *name, const void *data, size_t size)
{
	char path[256];
	FILE *file;

	snprintf(path, sizeof path, "%s/%s", folder, name);
	file = fopen(path, "w");
	if (!file || fwrite(data, 1, size, file) != size || fclose(file))
		exit(EXIT_FAILURE);
}

static void save_profile(const struct profi_profile *profile, const char *name, const char *kind)
{
	char path[256];
	void *packed;
	size_t size;

	snprintf(path, sizeof path, "json/%s-%s.json", name, kind);
	if (profi_report_to_path(profile, path) || profi_profile_pack(profile, &packed, &size))
		exit(EXIT_FAILURE);
	save("packed", path + strlen("json/"), packed, size);
	free(packed);
}

/* A later snapshot plays another rank, and then another run. */
static void save_profiles(const char *name)
{
	struct profi_profile first = {0}, later = {0};

	profi_snapshot(PROFI_SNAPSHOT_WHOLE, &first);
	save_profile(&first, name, "process");
	usleep(5000);
	profi_registry.rank = 1;
	profi_snapshot(PROFI_SNAPSHOT_WHOLE, &later);
	profi_profile_merge(&first, &later);
	save_profile(&first, name, "ranks");
	profi_profile_join_runs(&later, (uint32_t[3]){7, 8, 9});
	profi_profile_append(&first, &later);
	save_profile(&first, name, "runs");
}

static void save_settings(void)
{
	PROFI_EACH_SETTING (row) {
		const char *value = profi_setting_text(row);
		char text[1024];

		snprintf(text, sizeof text, "%s=%s\n%s=%s\n--prof-%s=%s", row->name, value,
			 row->variable, value, row->name, value);
		save("settings", row->name, text, strlen(text));
	}
}

int main(int argc, char **argv)
{
	if (argc < 2 || argv[1][strspn(argv[1], letters)])
		return EXIT_FAILURE;
	for (int i = 2; i < argc; i++)
		putenv(argv[i]);
	prof_set("live", "live");
	if (strchr(argv[1], 'c'))
		prof_set("papi", "PAPI_TOT_INS,PAPI_TOT_CYC,PAPI_L1_DCM");
	PROF_START("open");
	for (const char *letter = argv[1]; *letter; letter++)
		parts[strchr(letters, *letter) - letters]();
	save_settings();
	save_profiles(argv[1]);
	/* The live file keeps its open call. */
	_exit(EXIT_SUCCESS);
}
