/* SPDX-License-Identifier: MIT */
/* What all formats share: one order, and no limit of their own on depth or length. */
#include <pthread.h>
#include <sys/param.h>
#include <unistd.h>

#include "analysis/order.h"
#include "report/profiles.h"

enum {
	PARTS = 101, /* a prime, so that every stride visits them all */
	DEPTH = 16384,
	MANY = 12000,
};

/* Parts tie in time with many others, and their flops round differently in another order. */
static void add_part(struct profi_profile *p, unsigned i)
{
	const char *stage = format("s%u", i % 17);
	const char *name = format("e%u", i);
	uint32_t parent = add_calls(p, stage, ROOT, format("root%u", i % 2), .ns = MS);

	add_calls(p, stage, parent, name, .ns = i % 3 * US, .flops = 0.1 * i);
	add_stage(p, stage, i % 17 / 4, .ns = SECOND, .flops = 1.0 / (1 + i % 17));
	add_problem(p, i % 2 ? "overlap" : "stray_stop", name, "at a.c:1", 1 + i % 3);
	add_metadata(p, name, stage);
	assert_non_null(profi_profile_run(p, (uint32_t[]){i % 3, i % 5, i}));
}

static struct profi_profile *built_with_stride(unsigned stride)
{
	struct profi_profile *p = new_profile(20 * SECOND, 1);

	for (unsigned i = 1; i <= PARTS; i++)
		add_part(p, i * stride % PARTS);
	return p;
}

TEST(no_format_depends_on_the_order_of_the_tables)
{
	const struct profi_profile *first = built_with_stride(1);

	for (unsigned stride = 10; stride < PARTS; stride += 30) {
		const struct profi_profile *other = built_with_stride(stride);

		for (size_t i = 0; i < LENGTH(report_paths); i++)
			assert_string_equal(report_as(other, report_paths[i]),
					    report_as(first, report_paths[i]));
	}
}

/* The names share their start for any length, and some are the start of others. */
static const char *name_of(unsigned i)
{
	return format("%s%s%u", repeated('n', i % 5 * 13), i % 3 ? "" : "\xc3\xa9", i);
}

TEST(thousands_of_events_go_by_stage_then_time_then_name)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	struct profi_order order;

	for (unsigned i = 0; i < MANY; i++)
		add_calls(p, format("s%03u", i % 2 ? 7 : i % 601), ROOT, name_of(i),
			  .ns = i % 7 ? 5 + i % 2 * 256 + i % 3 : (uint64_t)i << i % 40);
	assert_int_equal(profi_order_build(&order, p), 0);
	assert_int_equal(order.event_count, MANY);
	for (uint32_t i = 1; i < MANY; i++) {
		const struct profi_row *a = profi_order_event(&order, i - 1),
				       *b = profi_order_event(&order, i);
		int sign = strcmp(profi_text(p, a->stage), profi_text(p, b->stage));

		if (!sign)
			sign = profi_compare(b->values[PROFI_WALL].count,
					     a->values[PROFI_WALL].count);
		if (!sign)
			sign = strcmp(profi_text(p, a->name), profi_text(p, b->name));
		assert_true(sign < 0);
		assert_int_equal(profi_order_path(&order, i)->name, b->name);
	}
	profi_order_free(&order);
}

TEST(stages_go_by_first_entry_and_ties_by_name)
{
	struct profi_profile *p = new_profile(SECOND, 1);

	add_calls(p, "absent", ROOT, "b", .ns = 5);
	add_calls(p, "absent", ROOT, "a", .ns = 5);
	add_calls(p, "absent", ROOT, "c", .ns = 6);
	add_stage(p, "late", 9, .ns = 3);
	add_stage(p, "z", 0, .ns = 2);
	add_stage(p, "y", 0, .ns = 1);
	assert_string_equal(report_as(p, "r.folded"),
			    "y 1\nz 2\nlate 3\nabsent;c 6\nabsent;a 5\nabsent;b 5\n");
}

static void *write_all_formats(void *profile)
{
	for (size_t i = 0; i < LENGTH(report_paths); i++) {
		if (profi_report_to_path(profile, report_paths[i]))
			return NULL;
	}
	return profile;
}

TEST(the_deepest_tree_and_the_longest_name_need_little_stack)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	const char *name = repeated('n', 1 << 20);
	/* musl's least is smaller than its own printf needs. */
	long least = MAX(sysconf(_SC_THREAD_STACK_MIN), 16384);
	pthread_attr_t attributes;
	pthread_t thread;
	void *result;
	json_t *json;

	for (uint32_t i = 0; i < DEPTH - 1; i++)
		assert_non_null(profi_profile_path(p, "main", "f", i ? i - 1 : ROOT));
	add_calls(p, "main", DEPTH - 2, name, .ns = 7, .flops = 1e-300);
	add_problem(p, "overlap", name, name, 1);
	pthread_attr_init(&attributes);
	if (!SANITIZED)
		assert_int_equal(pthread_attr_setstacksize(&attributes, (size_t)least + 8192), 0);
	assert_int_equal(pthread_create(&thread, &attributes, write_all_formats, p), 0);
	assert_int_equal(pthread_join(thread, &result), 0);
	pthread_attr_destroy(&attributes);
	assert_ptr_equal(result, p);

	json = load_profile("r.json");
	assert_int_equal(count_of(json_array_get(member(json, "tree"), DEPTH - 1), "parent"),
			 DEPTH - 2);
	assert_int_equal(calls_in(json, "main", name), 1);
	assert_int_equal(strlen(read_file("r.folded")), strlen("main;") +
								(DEPTH - 1) * strlen("f;") +
								strlen(name) + strlen(" 7\n"));
	assert_non_null(strstr(read_file("r.csv"), name));
	assert_in_range(strlen(read_file("r.txt")), 100, 10000);
}
