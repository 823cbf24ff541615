/* SPDX-License-Identifier: MIT */
#include "report/words.h"

struct work {
	uint64_t calls, ns, queued_ns, bytes;
	double flops;
};

static void add_to(union profi_value *into, size_t metrics, struct work work)
{
	union profi_value values[PROFI_STORED_METRICS] = {{0}};

	values[PROFI_DEVICE_CALLS].count = work.calls;
	values[PROFI_DEVICE_TIME].count = work.ns;
	values[PROFI_DEVICE_QUEUED].count = work.queued_ns;
	values[PROFI_DEVICE_BYTES].count = work.bytes;
	values[PROFI_DEVICE_TRANSFER].count = work.bytes ? work.ns : 0;
	values[PROFI_DEVICE_FLOPS].real = work.flops;
	profi_values_merge(into, values, metrics);
}

/* Charges the work's own row and path, those of its ancestors, and the stage. */
static void add_work(struct profi_profile *p, const char *stage, uint32_t parent, const char *name,
		     struct work work)
{
	struct profi_path *path = profi_profile_path(p, stage, name, parent);

	assert_non_null(path);
	for (;; path = (struct profi_path *)p->paths.items + path->parent) {
		add_to(path->values, PROFI_TREE_METRICS, work);
		add_to(values_of(p, PROFI_ROW_EVENT, stage,
				 format("%s", profi_text(p, path->name))),
		       PROFI_STORED_METRICS, work);
		if (path->parent == ROOT)
			break;
	}
	add_to(values_of(p, PROFI_ROW_STAGE, stage, NULL), PROFI_STORED_METRICS, work);
}

static struct profi_profile *step_profile(void)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	uint32_t step;

	add_stage(p, "main", 0, .ns = SECOND, .self_ns = 990 * MS);
	step = add_calls(p, "main", ROOT, "step", .ns = 10 * MS);
	add_work(p, "main", step, "kernel", (struct work){4, 400 * MS, 20 * MS, 0, 8e9});
	add_work(p, "main", step, "upload", (struct work){1, 100 * MS, 0, 500000000, 0});
	return p;
}

TEST(device_work_has_a_table_apart_from_host_time)
{
	const char *words = words_of(step_profile());

	assert_contains(words, "\nDevice work: 5 calls in 500 ms, 20.0 ms queued, 8.00 Gflop at "
			       "16.0 Gflop/s, 500 MB at 5.00 GB/s\n");
	assert_contains(words,
			"event device calls device time queued Gflop/s bytes GB/s host time\n"
			"step 5 500 ms 20.0 ms 16.0 500 MB 5.00 10.0 ms\n"
			"kernel 4 400 ms 20.0 ms 20.0\n"
			"upload 1 100 ms 500 MB 5.00\n");
}

TEST(device_work_in_the_tree_is_no_call_of_zero_time)
{
	assert_contains(words_of(step_profile()), "step 1 10.0 ms 1.0% 10.0 ms\n"
						  "kernel on the device: 4 calls, 400 ms\n"
						  "upload on the device: 1 call, 100 ms\n");
}

TEST(device_work_is_left_out_of_the_table_of_ranks)
{
	struct profi_profile *p = step_profile();

	((struct profi_run *)p->runs.items)->ranks = 2;
	values_of(p, PROFI_ROW_EVENT, "main", "kernel")[PROFI_RANKS].count = 2;
	assert_null(strstr(words_of(p), " 0 ns"));
	assert_null(strstr(words_of(p), "more)"));
}

TEST(device_work_alone_has_no_tree)
{
	struct profi_profile *p = new_profile(SECOND, 1);

	add_work(p, "main", ROOT, "empty", (struct work){.calls = 1, .flops = 5});
	assert_contains(words_of(p), "Stage main\nevent device calls device time\nempty 1 0 ns\n");
}

TEST(each_stage_has_its_own_device_work)
{
	struct profi_profile *p = step_profile();

	add_stage(p, "late", 1, .ns = MS);
	add_work(p, "late", ROOT, "kernel", (struct work){.calls = 2, .ns = 3 * MS});
	assert_contains(words_of(p), "Device work: 2 calls in 3.00 ms\n"
				     "event device calls device time\nkernel 2 3.00 ms\n");
}

TEST(devices_are_named_up_to_a_limit)
{
	struct profi_profile *p = step_profile();

	add_metadata(p, "opencl_device.0.A.\x1b[2J", "");
	add_metadata(p, "my_device.colour", "red");
	assert_contains(words_of(p), "Devices used: A.\\x1b[2J (number 0)\n");
	for (int i = 1; i < 10; i++)
		add_metadata(p, format("opencl_device.%d.B", i), "");
	assert_contains(words_of(p), "B (number 7); 2 more\n");
}

TEST(many_kernels_with_long_names_stay_within_bounds)
{
	struct profi_profile *p = step_profile();
	const char *words;

	for (uint64_t i = 1; i <= 5000; i++)
		add_work(p, "main", 0, format("%s%d", repeated('k', 200), (int)i),
			 (struct work){i << 30, i * SECOND, i << 30, i << 30, 1e20});
	words = words_of(p);
	assert_in_range(strlen(words), 1, 8000);
	assert_contains(words, "\n(4,963 more)\n");
	assert_contains(words, "more) on the device: ");
}

TEST(a_stage_with_long_device_work_is_among_those_shown)
{
	struct profi_profile *p = new_profile(SECOND, 1);

	for (uint64_t i = 0; i < 100; i++)
		add_stage(p, format("s%d", (int)i), i, .ns = (200 - i) * US);
	add_work(p, "s99", ROOT, "long", (struct work){.calls = 1, .ns = SECOND});
	add_work(p, "s98", ROOT, "short", (struct work){.calls = 7, .ns = US});
	assert_contains(words_of(p), "\nlong 1 1.00 s\n");
	assert_contains(words_of(p), "of the run\nDevice work: 7 calls in 1.00 us\n");
}

TEST(paths_in_json_have_device_figures_only_where_there_are_any)
{
	struct profi_profile *p = step_profile();
	json_t *json, *tree;

	add_calls(p, "main", ROOT, "host", .ns = 20 * MS);
	json = parse_profile(report_as(p, "r.json"));
	tree = member(json, "tree");
	assert_null(json_object_get(json_array_get(tree, 0), "device_calls"));
	assert_int_equal(json_integer_value(member(json_array_get(tree, 1), "device_calls")), 5);
	assert_true(json_is_integer(member(event_row(json, "main", "host"), "device_calls")));
}

TEST(folded_stacks_hold_host_time_only)
{
	assert_string_equal(report_as(step_profile(), "r.folded"),
			    "main 990000000\nmain;step 10000000\n");
}
