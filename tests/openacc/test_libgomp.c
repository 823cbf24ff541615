/* SPDX-License-Identifier: MIT */
/* OpenACC programs on libgomp's host device, with the module loaded, linked or both. */
#include "support/json_details.h"

#define PROGRAM(name) "'" BUILD_DIR "/tests/openacc/" name "'"
#define LIBRARY BUILD_DIR "/prof/libprof-openacc.so"
#define LOADED "ACC_PROFLIB='" LIBRARY "' "
#define ON_HOST "export ACC_DEVICE_TYPE=host PROF_OUTPUT=p.json; rm -f p.json; "

#define SOLVE_TREE                                                                         \
	"solve(acc device init acc enter data solve acc exit data solve acc update solve " \
	"step(acc compute scale))"

static json_t *profile_of(const char *command)
{
	assert_quiet(run_shell(ON_HOST "%s", command));
	return load_profile("p.json");
}

/* The offsets depend on the compiler. */
static const char *without_offsets(const char *text)
{
	char *copy = format("%s", text), *offset;

	while ((offset = strstr(copy, "+0x"))) {
		const char *rest = offset + 3 + strspn(offset + 3, "0123456789abcdef");

		memmove(offset, rest, strlen(rest) + 1);
	}
	return copy;
}

static void assert_tree_without_offsets(const json_t *profile, const char *expected)
{
	assert_string_equal(without_offsets(list_tree(profile, "main")), expected);
}

/* There are this many rows of that name but for an offset, and each has these calls. */
static void assert_sites(const json_t *profile, const char *name, size_t sites, uint64_t calls)
{
	size_t found = 0;

	for (size_t i = 0; i < length_of(profile, "events"); i++) {
		const json_t *row = json_array_get(member(profile, "events"), i);

		if (strcmp(without_offsets(text_of(row, "name")), name) == 0) {
			assert_int_equal(count_of(row, "calls"), calls);
			assert_int_equal(count_of(row, "reentries"), 0);
			found++;
		}
	}
	assert_int_equal(found, sites);
}

static void assert_solve_is_counted(const json_t *profile)
{
	assert_sites(profile, "acc device init", 1, 1);
	assert_sites(profile, "acc enter data solve", 1, 1);
	assert_sites(profile, "acc exit data solve", 1, 1);
	assert_sites(profile, "acc update solve", 1, 5);
	assert_sites(profile, "acc compute scale", 1, 5);
	assert_problems(profile, "");
}

TEST(a_program_without_prof_is_profiled_by_the_library)
{
	json_t *profile = profile_of(LOADED PROGRAM("plain") " solve");

	assert_solve_is_counted(profile);
	assert_int_equal(length_of(profile, "events"), 5);
}

TEST(constructs_nest_under_the_programs_events_and_count_once_however_asked_for)
{
	static const char *const commands[] = {
		LOADED PROGRAM("linked") " solve",
		PROGRAM("linked") " start solve",
		PROGRAM("flagged") " solve",
		LOADED PROGRAM("flagged") " start start solve",
		"cp '" LIBRARY "' copy.so; ACC_PROFLIB='./copy.so;" LIBRARY
		"' " PROGRAM("linked") " start solve",
	};

	for (size_t i = 0; i < LENGTH(commands); i++) {
		json_t *profile = profile_of(commands[i]);

		assert_solve_is_counted(profile);
		assert_tree_without_offsets(profile, SOLVE_TREE);
	}
}

TEST(nothing_is_recorded_unless_asked_for)
{
	assert_tree(profile_of(PROGRAM("linked") " solve"), "main", "solve(step)");
	assert_quiet(run_shell(ON_HOST "PROF_ENABLE=0 " LOADED PROGRAM("flagged") " solve"));
	assert_false(file_exists("p.json"));
}

TEST(the_library_needs_no_runtime_and_exports_only_its_entry)
{
	assert_lacks(assert_success(run_shell("readelf -d '" LIBRARY "'"))->out, "gomp");
	assert_string_equal(run_shell("nm -D '" LIBRARY "' | grep -o '. [a-z_]*acc_.*'")->out,
			    "T acc_register_library\n");
}

TEST(each_site_has_a_name_of_its_own_that_is_the_same_in_every_run)
{
	json_t *profile = profile_of(LOADED PROGRAM("plain") " sites sites");

	assert_sites(profile, "acc compute two_sites", 2, 6);
	assert_sites(profile, "acc compute scale", 1, 6);
	assert_sites(profile, "acc enter data sites", 1, 2);
	assert_sites(profile, "acc exit data sites", 1, 2);
	assert_tree(profile_of(LOADED PROGRAM("plain") " sites"), "main",
		    list_tree(profile, "main"));
}

TEST(a_stripped_program_has_addresses_that_addr2line_knows)
{
	json_t *profile =
		profile_of("strip -o bare " PROGRAM("plain") " && " LOADED "./bare solve");
	const char *name = strstr(list_tree(profile, "main"), "acc compute bare+");

	assert_sites(profile, "acc compute bare", 1, 5);
	assert_contains(run_shell("addr2line -f -e " PROGRAM("plain") " %lx",
				  strtoul(name + strlen("acc compute bare+"), NULL, 16))
				->out,
			"scale\n");
}

TEST(a_library_in_the_place_of_an_unloaded_one_gets_its_own_names)
{
	json_t *profile;

	assert_quiet(run_shell("for name in first other; do " OPENACC_CC " -fopenacc -fPIC -shared "
			       "-DKERNEL=$name '" SOURCE_DIR "/tests/openacc/programs/plugin.c' "
			       "-o $name.so || exit; done"));
	profile = profile_of(LOADED PROGRAM("plain") " solve ./first.so ./other.so ./first.so");
	assert_sites(profile, "acc compute first", 1, 4);
	assert_sites(profile, "acc compute other", 1, 2);
}

TEST(async_constructs_are_counted)
{
	json_t *profile = profile_of(LOADED PROGRAM("plain") " queues");

	assert_sites(profile, "acc compute queues", 1, 3);
	assert_sites(profile, "acc update queues", 1, 3);
	assert_problems(profile, "");
}

TEST(counting_goes_on_after_a_shutdown_and_an_init)
{
	json_t *profile = profile_of(PROGRAM("flagged") " solve restart solve restart solve");

	assert_sites(profile, "acc device init", 1, 3);
	assert_sites(profile, "acc compute scale", 1, 15);
	assert_problems(profile, "");
}

TEST(a_pause_holds_for_constructs)
{
	assert_solve_is_counted(profile_of(PROGRAM("flagged") " solve pause solve resume"));
}

TEST(each_thread_has_its_constructs_under_its_own_events)
{
	json_t *profile = profile_of(LOADED PROGRAM("linked") " threads");

	assert_sites(profile, "acc compute scale", 1, 4000);
	assert_contains(list_tree(profile, "main"), "worker(acc compute scale+");
	assert_problems(profile, "");
}

TEST(the_example_counts_its_constructs)
{
	json_t *profile = profile_of("'" BUILD_DIR "/examples/openacc_heat' >out");

	assert_contains(read_file("out"), "step 100: 39.87 degrees");
	assert_sites(profile, "acc compute diffuse", 1, 200);
	assert_sites(profile, "acc update main", 1, 4);
	assert_contains(list_tree(profile, "main"), "step(acc compute diffuse+");
	assert_problems(profile, "");
}
