/* SPDX-License-Identifier: MIT */
/* The names, types and layouts that programs were built against, and that files were stored with.
 */
#include "core/state/settings.h"
#include "link/outside.h"
#include "lists.h"
#include "read/live/version_1.h"
#include "services/live/layout.h"

/* Wrappers are named by the MPI standard, and their number depends on its version. */
#define LESS_MPI "grep -vE '^(MPI_[A-Z][a-z_0-9]*|mpi_[a-z_0-9]*_)$'"

#define MEMBER(type, member)                                                            \
	FOUND("%s.%s at %zu, %s of %zu", #type, #member, offsetof(struct type, member), \
	      _Generic(((struct type *)0)->member, double                               \
		       : "real", default                                                \
		       : "bits"),                                                       \
	      sizeof(__typeof__(((struct type *)0)->member)))
#define CONSTANT(name) FOUND("%s = %lld", #name, (long long)(name))

static void require_64_bits(void)
{
	if (sizeof(void *) != 8)
		skip_for_lack_of("64-bit pointers");
}

/* Those of prof_impl_ are for the headers of one release. */
TEST(the_archives_define_the_promised_symbols)
{
	assert_quiet(run_shell("nm -gP --defined-only " BUILT "libprof.a " BUILT
			       "libprof-core.a | cut -d ' ' -f 1 | grep -vE "
			       "':$|^$|^profi_|^prof_impl_|^__prof_MOD_|^DW\\.ref' | " LESS_MPI
			       " >found"));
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
	assert_quiet(run_shell("sed -n '/[ *]prof_impl_[a-z_]* (/d; "
			       "s/.*\\*\\/ extern \\([^(]*prof_[^;]*\\);.*/\\1/p' all >found"));
	assert_promised("functions");
	assert_documented("grep -oE 'prof_[a-z_]+ \\(' found | tr -d ' ('", "*");
}

TEST(the_headers_define_the_promised_macros)
{
	assert_quiet(run_shell(
		"sed -n 's/^# *define \\([A-Za-z_0-9]*\\(([^)]*)\\)\\?\\).*/\\1/p' " SOURCE
		"include/*.h " SOURCE "include/prof/*.h | "
		"grep -vE '^(PROF_IMPL|prof_impl)_|^PROF_([A-Z]+_)?H$' >found"));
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
	PROFI_EACH_SETTING (setting)
		FOUND("%s %s=%s", setting->name, setting->variable, setting->initial);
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

/* Live files of version 1 know them by number. */
TEST(problem_kinds_keep_their_names_and_numbers)
{
	const struct run *declared = assert_success(
		run_shell("grep -rhoE '(PROFI_PROBLEM_KIND\\(|profi_profile_add_problem\\([^,]*, "
			  ")\"[a-z_]*' " SOURCE "lib | cut -d '\"' -f 2"));

	for (char *key = strtok(format("%s", declared->out), "\n"); key; key = strtok(NULL, "\n")) {
		size_t number = 0;

		assert_true(strlen(key) < PROFI_PROBLEM_KEY_SIZE);
		while (number < LENGTH(profi_version_1_problem_keys) &&
		       strcmp(key, profi_version_1_problem_keys[number]) != 0)
			number++;
		if (number < LENGTH(profi_version_1_problem_keys))
			FOUND("%s %zu", key, number);
		else
			FOUND("%s", key);
	}
	assert_promised("problems");
	assert_documented("cut -d ' ' -f 1 found", "prof.7");
}

TEST(finding_kinds_keep_their_names)
{
	assert_quiet(run_shell("grep -rhoE 'PROFI_FINDING_KIND\\(\"[a-z_]*' " SOURCE
			       "lib | cut -d '\"' -f 2 >found"));
	assert_promised("findings");
	assert_documented("cat found", "prof-findings.7");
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
	FOUND("prof_span_t is %zu bytes", sizeof(prof_span_t));
	CONSTANT(PROF_STAGE_CURRENT);
	CONSTANT(PROF_STAGE_ALL);
	CONSTANT(PROF_INFO_ESTIMATED);
	CONSTANT(PROF_INFO_OPEN);
	CONSTANT(PROF_INFO_MISUSED);
	CONSTANT(PROF_INFO_TORN);
	CONSTANT(PROF_INFO_BOUNDED);
	CONSTANT(PROF_INFO_PARTIAL);
	CONSTANT(PROF_THREAD_WORKER);
	CONSTANT(PROF_THREAD_THROTTLED);
}

TEST(structs_and_constants_stay_as_they_were_compiled)
{
	require_64_bits();
	find_public_layouts();
	assert_promised("layouts");
}

TEST(live_files_keep_their_fields)
{
	for (size_t i = 0; i < LENGTH(profi_live_fields); i++)
		FOUND("%s", profi_live_fields[i].name);
	for (size_t i = 0; i < LENGTH(profi_version_1_renamings); i++)
		FOUND("%s", profi_version_1_renamings[i].then);
	assert_promised("live-fields");
}
