/* SPDX-License-Identifier: MIT */
/* Makes each allocation of a report fail in turn. */
#include "report/profiles.h"

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *pointer, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *pointer, size_t size);

/* The allocation that brings it to 0 fails. */
static unsigned countdown;

static bool fails(void)
{
	return countdown && --countdown == 0;
}

void *__wrap_malloc(size_t size)
{
	return fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
	return fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *pointer, size_t size)
{
	return fails() ? NULL : __real_realloc(pointer, size);
}

/* Gives the number of allocations that the report makes. */
static unsigned fail_each_allocation(const struct profi_profile *profile, const char *path)
{
	write_file(path, "old");
	for (unsigned doomed = 1;; doomed++) {
		int error;

		countdown = doomed;
		error = profi_report_to_path(profile, path);
		if (countdown) {
			countdown = 0;
			assert_int_equal(error, 0);
			return doomed - 1;
		}
		assert_int_equal(error, -ENOMEM);
		assert_string_equal(read_file(path), "old");
	}
}

TEST(a_report_without_memory_fails_and_leaves_the_old_file)
{
	struct profi_profile *p = solver_profile(2);

	add_calls(p, "main", ROOT, repeated('n', 100000), .ns = MS);
	((struct profi_run *)p->runs.items)->ranks = 2;
	assert_int_equal(profi_profile_add_peer(p, 0, 1, 1, 8), 0);
	add_problem(p, "overlap", "cg", "at a.c:1", 1);
	for (size_t i = 0; i < LENGTH(report_paths); i++)
		assert_int_not_equal(fail_each_allocation(p, report_paths[i]), 0);
	assert_string_equal(list_folder("."), "r.csv r.folded r.html r.json r.txt");
}
