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
static acc_api_info *api;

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
			at_edge(&detail, detail.other_event.valid_bytes), api);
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

static void upload(const char *variable, int vendor, long async)
{
	api = &(acc_api_info){.valid_bytes = sizeof *api, .vendor = vendor};
	info.async = async;
	detail.data_event.var_name = variable;
	SEND_PAIR(enqueue_upload);
	api = NULL;
}

SCENARIO(vendors)
{
	load();
	upload("gcc_sync", -1, -2);
	upload("gcc_async", -1, -1);
	upload("other_sync", 1, -1);
	upload("other_async", 1, 0);
}

TEST(each_runtimes_own_value_says_that_a_transfer_is_synchronous)
{
	assert_problems(profile_of(vendors), "device_untimed:acc upload gcc_async=1 "
					     "device_untimed:acc upload other_async=1");
}

SCENARIO(longer_structs)
{
	struct {
		acc_prof_info info;
		void *more;
	} longer = {{.valid_bytes = sizeof longer, .src_file = "later.c"}, NULL};
	const long queues[] = {-1, 0, 3};

	load();
	for (size_t i = 0; i <= LENGTH(queues); i++) {
		longer.info.event_type = acc_ev_wait_start;
		callbacks[acc_ev_wait_start](&longer.info, &detail, NULL);
		longer.info.event_type = acc_ev_wait_end;
		callbacks[acc_ev_wait_end](&longer.info, &detail, NULL);
		/* Where a wider acc_device_t puts async_queue, and then the file. */
		memcpy(&longer.info.src_file, &queues[i % LENGTH(queues)], sizeof *queues);
		longer.info.func_name = "moved.c";
	}
}

TEST(a_longer_struct_is_read_unless_its_members_have_moved)
{
	json_t *profile = profile_of(longer_structs);

	assert_tree(profile, "main", "acc wait acc wait later.c");
	assert_int_equal(calls_in(profile, "main", "acc wait"), 3);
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
