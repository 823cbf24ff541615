/* SPDX-License-Identifier: MIT */
/*
 * What libgomp's host device never sends: launches, transfers, waits, shutdowns, source positions,
 * short structs and unpaired callbacks. Here the test is the runtime, and loads the real library.
 */
#include <acc_prof.h>
#include <dlfcn.h>
#include <prof.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/json_details.h"
#include "support/process.h"

static acc_prof_callback callbacks[acc_ev_last];

/* What the next callbacks are told. */
static acc_prof_info info = {.valid_bytes = sizeof info, .async = acc_async_sync, .line_no = -1};
static acc_event_info detail = {.data_event.valid_bytes = sizeof detail};

static void take(acc_event_t type, acc_prof_callback callback, acc_register_t how)
{
	assert_int_equal(how, acc_reg);
	callbacks[type] = callback;
}

static void load(void)
{
	void *library = dlopen(BUILD_DIR "/prof/libprof-openacc.so", RTLD_NOW);
	void (*entry)(acc_prof_reg, acc_prof_reg, acc_prof_lookup_func);
	void *symbol;

	assert_non_null(library);
	symbol = dlsym(library, "acc_register_library");
	memcpy(&entry, &symbol, sizeof entry);
	entry(take, NULL, NULL);
	/* The callbacks outlive the runtime's hold on the library. */
	assert_int_equal(dlclose(library), 0);
}

/* A copy that ends where memory does, so that to read past valid_bytes is fatal. */
static void *at_edge(const void *data, int valid_bytes)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE), size = (size_t)valid_bytes;
	char *pages =
		mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	assert_int_equal(mprotect(pages + page, page, PROT_NONE), 0);
	return memcpy(pages + page - size, data, size);
}

static void send(acc_event_t type)
{
	info.event_type = detail.event_type = type;
	callbacks[type](at_edge(&info, info.valid_bytes),
			at_edge(&detail, detail.other_event.valid_bytes), NULL);
}

#define SEND_PAIR(name) (send(acc_ev_##name##_start), send(acc_ev_##name##_end))

static json_t *profile_of(void (*scenario)(void))
{
	assert_success(run_scenario(scenario, .env = {"PROF_OUTPUT=p.json", "PROF_STRICT=1"}));
	return load_profile("p.json");
}

static uint64_t bytes_of(const json_t *profile, const char *name)
{
	return count_of(event_row(profile, "main", name), "device_bytes");
}

SCENARIO(offload)
{
	load();
	PROF_START("solve");
	info.src_file = "/src/heat.c";
	info.func_name = "diffuse";
	info.line_no = 12;
	send(acc_ev_compute_construct_start);
	detail.data_event.var_name = "rod";
	detail.data_event.bytes = UINT64_C(5) << 30;
	SEND_PAIR(enqueue_upload);
	SEND_PAIR(enqueue_upload);
	detail.launch_event.kernel_name = "diffuse_12_gpu";
	SEND_PAIR(enqueue_launch);
	SEND_PAIR(wait);
	detail.data_event.var_name = NULL;
	detail.data_event.bytes = 24;
	SEND_PAIR(enqueue_download);
	send(acc_ev_compute_construct_end);
	PROF_STOP("solve");
	SEND_PAIR(device_shutdown);
	send(acc_ev_runtime_shutdown);
}

TEST(launches_transfers_and_waits_are_under_their_construct)
{
	json_t *profile = profile_of(offload);

	assert_tree(profile, "main",
		    "acc device shutdown solve(acc compute diffuse heat.c:12(acc download "
		    "acc launch diffuse_12_gpu acc upload rod acc wait diffuse heat.c:12))");
	assert_int_equal(calls_in(profile, "main", "acc upload rod"), 2);
	assert_int_equal(calls_in(profile, "main", "acc launch diffuse_12_gpu"), 1);
	assert_int_equal(bytes_of(profile, "acc upload rod"), UINT64_C(10) << 30);
	assert_int_equal(bytes_of(profile, "acc download"), 24);
	assert_int_equal(bytes_of(profile, "solve"), (UINT64_C(10) << 30) + 24);
	assert_int_equal(count_of(totals(profile), "device_calls"), 3);
	assert_true(real_of(totals(profile), "device_time_s") > 0);
	assert_problems(profile, "");
}

SCENARIO(async_upload)
{
	load();
	info.async = 1;
	detail.data_event.bytes = 800;
	SEND_PAIR(enqueue_upload);
}

TEST(an_async_transfer_has_bytes_and_says_that_it_has_no_time)
{
	json_t *profile = profile_of(async_upload);

	assert_int_equal(bytes_of(profile, "acc upload"), 800);
	assert_real_equal(real_of(totals(profile), "device_time_s"), 0);
	assert_problems(profile, "device_untimed:acc upload=1");
}

SCENARIO(short_structs)
{
	load();
	info.src_file = "heat.c";
	info.func_name = "diffuse";
	info.line_no = 12;
	detail.data_event.var_name = "rod";
	detail.data_event.bytes = 100;
	for (int size = 8; size <= (int)sizeof info; size += 8) {
		info.valid_bytes = size;
		SEND_PAIR(update);
	}
	for (int size = 8; size <= (int)sizeof detail; size += 8) {
		detail.other_event.valid_bytes = size;
		SEND_PAIR(enqueue_upload);
		SEND_PAIR(enqueue_launch);
	}
	info.valid_bytes = 8;
	SEND_PAIR(enqueue_download);
}

TEST(nothing_past_valid_bytes_is_read)
{
	json_t *profile = profile_of(short_structs);

	assert_int_equal(calls_in(profile, "main", "acc update"), 5);
	assert_int_equal(calls_in(profile, "main", "acc update heat.c"), 1);
	assert_int_equal(calls_in(profile, "main", "acc update diffuse heat.c"), 1);
	assert_int_equal(calls_in(profile, "main", "acc update diffuse heat.c:12"), 2);
	assert_int_equal(calls_in(profile, "main", "acc launch"), 3);
	assert_int_equal(calls_in(profile, "main", "acc launch rod"), 4);
	assert_int_equal(bytes_of(profile, "acc upload rod"), 300);
	assert_problems(profile, "device_untimed:acc download rod=1 uncounted:acc upload rod=1 "
				 "uncounted:acc upload=3");
}

static void end_update(void)
{
	send(acc_ev_update_end);
}

SCENARIO(unpaired)
{
	load();
	PROF_START("solve");
	send(acc_ev_wait_end);
	for (int i = 0; i < 100; i++) {
		send(acc_ev_compute_construct_start);
		send(acc_ev_enqueue_launch_start);
	}
	send(acc_ev_compute_construct_end);
	send(acc_ev_update_start);
	on_threads(1, end_update);
	send(acc_ev_runtime_shutdown);
	SEND_PAIR(device_init);
	PROF_STOP("solve");
}

TEST(unpaired_callbacks_are_reported_and_are_no_misuse_of_the_programs)
{
	json_t *profile = profile_of(unpaired);

	assert_tree(profile, "main", "solve(acc compute(acc launch) acc device init acc update)");
	assert_int_equal(calls_in(profile, "main", "acc compute"), 100);
	assert_problems(profile, "uncounted:acc compute=99 uncounted:acc launch=100 "
				 "uncounted:acc update=2 uncounted:acc wait=1");
}

SCENARIO(changing_names)
{
	char *function = repeated('f', 5000);

	load();
	info.src_file = "a.c";
	info.func_name = function;
	info.line_no = 7;
	SEND_PAIR(wait);
	memcpy(function, "%s%n", sizeof "%s%n");
	SEND_PAIR(wait);
}

TEST(names_are_copied_as_text_and_a_long_one_keeps_its_line)
{
	assert_tree(profile_of(changing_names), "main",
		    format("acc wait %%s%%n a.c:7 acc wait %s a.c:7", repeated('f', 700)));
}
