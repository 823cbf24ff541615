/* SPDX-License-Identifier: MIT */
/* The names, types and layouts that programs and other copies of prof were built against. */
#include "core/process/calls.h"
#include "core/record/stop.h"
#include "core/state/problems.h"
#include "core/state/settings.h"
#include "link/outside.h"
#include "lists.h"
#include "services/live/layout.h"

/* Wrappers are named by the MPI standard, and their number depends on its version. */
#define LESS_MPI "grep -vE '^(MPI_[A-Z][a-z_0-9]*|mpi_[a-z_0-9]*_)$'"

#define MEMBER(type, member)                                                            \
	FOUND("%s.%s at %zu, %s of %zu", #type, #member, offsetof(struct type, member), \
	      _Generic(((struct type *)0)->member, double                               \
		       : "real", default                                                \
		       : "bits"),                                                       \
	      sizeof(__typeof__(((struct type *)0)->member)))
#define SIZE(type) FOUND("%s is %zu bytes", #type, sizeof(struct type))
#define CONSTANT(name) FOUND("%s = %lld", #name, (long long)(name))

static void require_64_bits(void)
{
	if (sizeof(void *) != 8)
		skip_for_lack_of("64-bit pointers");
}

/* Inline functions have symbols too, but no program's object refers to those of prof_impl_. */
TEST(the_archives_define_the_promised_symbols)
{
	assert_quiet(run_shell(
		"sed -n 's/^PROF_IMPL_INLINE .*\\b\\(prof_impl_[a-z_]*\\)(.*/\\1/p' " SOURCE
		"include/prof/*.h >inline; nm -gP --defined-only " BUILT "libprof.a " BUILT
		"libprof-core.a | cut -d ' ' -f 1 | grep -vE "
		"':$|^$|^profi_|^__prof_MOD_|^DW\\.ref' | "
		"grep -vxFf inline | " LESS_MPI " >found"));
	assert_promised("symbols");
}

TEST(a_library_that_links_prof_exports_none_of_it_but_what_runtimes_look_up)
{
	assert_quiet(run_shell(
		"readelf -sW " BUILT "libprof.a | awk '$5 ~ /GLOBAL|WEAK/ && "
		"$6 == \"DEFAULT\" && $7 != \"UND\" { print \"libprof.a\", $8 }' | "
		"grep -vE ' (MPI|mpi)_' >found; for module in " BUILT "prof/*.so; do "
		"nm -DP --defined-only \"$module\" | cut -d ' ' -f 1 | " LESS_MPI " | "
		"sed \"s/^/${module##*/} /; s/-\\(open\\)\\?mpi\\(ch\\)\\?/-MPI/\"; done >>found"));
	assert_promised("exports");
}

TEST(functions_keep_their_types)
{
	require_program("gcc");
	write_file("all.c", format("#include <prof_ffi.h>\n#include <prof_ompt.h>\n"
				   "#include <prof_openacc.h>\n%s%s",
				   is_built("MPI") ? "#include <prof_mpi.h>\n" : "",
				   is_built("OpenCL") ? "#include <prof_opencl.h>\n" : ""));
	assert_builds("gcc -I" SOURCE "include " MODULE_FLAGS " -DCL_TARGET_OPENCL_VERSION=120 "
		      "-fsyntax-only -aux-info all all.c");
	assert_quiet(run_shell("sed -n '/:NF .*[ *]prof_impl_[a-z_]* (/d; "
			       "s/.*\\*\\/ extern \\([^(]*prof_[^;]*\\);.*/\\1/p' all >found"));
	assert_promised("functions");
	assert_documented("grep -oE 'prof_[a-z_]+ \\(' found | grep -v _impl_ | tr -d ' ('", "*");
}

TEST(the_headers_define_the_promised_macros)
{
	assert_quiet(run_shell(
		"sed -n 's/^# *define \\([A-Za-z_0-9]*\\(([^)]*)\\)\\?\\).*/\\1/p' " SOURCE
		"include/*.h " SOURCE "include/prof/*.h | "
		"grep -vE '^PROF_IMPL_|^PROF_([A-Z]+_)?H$' >found"));
	assert_promised("macros");
	assert_documented("cut -d '(' -f 1 found", "*");
}

TEST(the_fortran_module_has_the_promised_names)
{
	assert_quiet(run_shell("sed -n 's/.*public :: //p' " SOURCE "lib/fortran/prof.f90 | "
			       "grep -oE '(prof|PROF)_[A-Za-z_]+' >found"));
	assert_promised("fortran");
	assert_documented("cat found", "*");
}

TEST(settings_keep_their_names_and_defaults)
{
	for (enum profi_setting_id id = 0; id < PROFI_SETTING_COUNT; id++) {
		const struct profi_setting_row *row = profi_setting_row(id);

		FOUND("%s %s=%s", row->name, row->variable, row->initial);
	}
	assert_promised("settings");
	assert_documented("cut -d ' ' -f 1 found", "prof.7");
}

TEST(the_command_takes_the_promised_options)
{
	require_part("bin/prof");
	assert_quiet(run_shell(
		"for command in $(" PROF " -h | sed -n 's/^  \\([a-z]\\+\\) .*/\\1/p'); do " PROF
		" $command --help | sed -n 's/^  \\(-.*\\)  .*/\\1/p' | "
		"grep -oE -- '--?[a-z][a-zA-Z-]*' | sed \"s/^/$command /\"; done >found"));
	assert_promised("options");
	assert_documented("cut -d ' ' -f 2 found | grep -v NAME", "*.1");
	assert_lacks(run_shell("grep -v NAME found | xargs -L 1 " PROF)->err, "no option");
}

/* Live files and modules know them by number. */
TEST(problem_kinds_keep_their_names_and_numbers)
{
	for (enum profi_problem_kind kind = 0; kind < PROFI_PROBLEM_KINDS; kind++)
		FOUND("%s %d", profi_problem_key(kind), (int)kind);
	assert_quiet(run_shell(
		"sed -n 's/.*profi_profile_add_problem([^,]*, \"\\([a-z_]*\\)\".*/\\1/p' " SOURCE
		"lib/*/*.c " SOURCE "lib/*/*/*.c >>found"));
	assert_promised("problems");
	assert_documented("cut -d ' ' -f 1 found", "prof.7");
}

static void find_public_layouts(void)
{
#define AT(member) MEMBER(prof_perf_info, member);
#define NOWHERE
#define METRIC(id, key, unit, rule, argument, needs, places, member) member
	PROFI_METRICS(METRIC);
	MEMBER(prof_perf_info, flags);
	MEMBER(prof_hook_info, size);
	MEMBER(prof_hook_info, version);
	MEMBER(prof_hook_info, event);
	MEMBER(prof_hook_info, stage);
	MEMBER(prof_hook_info, name);
	MEMBER(prof_hook_info, stage_name);
	MEMBER(prof_hook_info, thread);
	MEMBER(prof_hook_info, slot);
	MEMBER(prof_hooks, size);
	MEMBER(prof_hooks, arg);
	MEMBER(prof_hooks, begin);
	MEMBER(prof_hooks, end);
	MEMBER(prof_hooks, stage);
	CONSTANT(PROF_STAGE_CURRENT);
	CONSTANT(PROF_STAGE_ALL);
	CONSTANT(PROF_INFO_ESTIMATED);
	CONSTANT(PROF_INFO_OPEN);
	CONSTANT(PROF_INFO_MISUSED);
	CONSTANT(PROF_INFO_TORN);
	CONSTANT(PROF_THREAD_WORKER);
	CONSTANT(PROF_THREAD_THROTTLED);
}

/* The offsets in a log are pinned where they are built, in lib/core/process/symbols.c. */
static void find_inline_constants(void)
{
	CONSTANT(PROF_IMPL_ABI);
	CONSTANT(PROF_IMPL_KEY_WORK);
	CONSTANT(PROF_IMPL_FLOPS_END);
	CONSTANT(PROFI_KEY_ESTIMATED);
	CONSTANT(PROFI_BUCKET_SHIFT);
}

static void find_module_layouts(void)
{
#define COUNT(metric) CONSTANT(PROFI_COUNT_##metric);
	PROFI_COUNTS(COUNT);
	MEMBER(profi_charges, marked);
	FOUND("profi_charges.amounts at %zu", offsetof(struct profi_charges, amounts));
	MEMBER(profi_job, size);
	MEMBER(profi_job, rank);
	MEMBER(profi_job, ranks);
	MEMBER(profi_job, is_spawned);
	MEMBER(profi_job, has_session);
	MEMBER(profi_link, size);
	MEMBER(profi_link, rank);
	MEMBER(profi_link, ranks);
	MEMBER(profi_link, send);
	MEMBER(profi_link, receive);
	MEMBER(profi_link, broadcast);
	MEMBER(profi_device_work, queued_ns);
	MEMBER(profi_device_work, start_ns);
	MEMBER(profi_device_work, end_ns);
	MEMBER(profi_device_work, flops);
	MEMBER(profi_device_work, bytes);
	MEMBER(profi_device_work, queue);
	/* A module makes the room for these, and does not say how much. */
	SIZE(profi_device_work);
	SIZE(profi_ticket);
	SIZE(profi_interval);
}

TEST(structs_and_constants_stay_as_they_were_compiled)
{
	require_64_bits();
	find_public_layouts();
	find_inline_constants();
	find_module_layouts();
	assert_promised("layouts");
}

TEST(the_tables_between_copies_keep_their_order)
{
#define CALL(result, name, parameters)                                                          \
	FOUND("core %zu %s %s%s", offsetof(struct profi_calls, name) / sizeof(void *), #result, \
	      #name, #parameters);
#define PUBLIC_CALL(result, name, parameters, arguments) CALL(result, name, parameters)
	PROFI_PUBLIC_CALLS(PUBLIC_CALL);
	PROFI_SIZED_CALLS(PUBLIC_CALL);
	PROFI_LOG_CALLS(CALL);
	PROFI_MODULE_CALLS(CALL);
	assert_int_equal(occurrences(read_file("found"), "\n") + 1,
			 sizeof(struct profi_calls) / sizeof(void *));

	/* What each module offers to claim() is the struct that begins with its size. */
	assert_quiet(run_shell(
		"for module in mpi opencl ompt openacc; do cat " SOURCE
		"lib/modules/$module/module.[hc] | sed -n '/^\tsize_t size;/,/^};/p' | "
		"sed -n 's/^\t[a-z][^(;]*\\((\\*\\| \\*\\?\\)\\([a-z_]\\+\\)[);].*/\\2/p' | "
		"awk -v module=$module '{ print module, NR - 1, $0 }'; done >>found"));
	assert_promised("tables");
}

TEST(live_files_keep_their_fields)
{
	for (size_t i = 0; i < LENGTH(profi_live_fields); i++)
		FOUND("%s", profi_live_fields[i].name);
	assert_promised("live-fields");
}
