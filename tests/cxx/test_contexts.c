/* SPDX-License-Identifier: MIT */
/* The macros in code that also runs where nothing can record: on a GPU, and in the compiler. */
#include "link/outside.h"
#include "support/platform.h"

#define HERE " '" SOURCE_DIR "/tests/cxx'/"
#define INCLUDE " -I'" SOURCE_DIR "/include'"
#define WARN " -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror" INCLUDE
#define LIBRARY " -L'" BUILD_DIR "' -lprof"
#define NVCC "PATH=\"$PATH:/usr/local/cuda/bin\" nvcc"
#define NVCC_WARN " -Werror all-warnings -Xcompiler -Wall,-Wextra,-Werror" INCLUDE

/* Both programs use every macro three times at run time, under a new name each time. */
static json_t *assert_three_uses_are_counted(void)
{
	json_t *profile = profile_of("./app");

	assert_int_equal(calls_in(profile, "main", "all"), 3);
	assert_real_equal(real_of(event_row(profile, "main", "first"), "flops"), 1);
	assert_real_equal(real_of(event_row(profile, "main", "second"), "flops"), 2);
	assert_real_equal(real_of(event_row(profile, "main", "third"), "flops"), 4);
	assert_real_equal(real_of(totals(profile), "flops"), 9);
	assert_int_equal(count_of(event_row(profile, "main", "all"), "bytes"), 56);
	assert_int_equal(calls_in(profile, "main", "view"), 3);
	assert_int_equal(calls_in(profile, "main", "level 1"), 1);
	assert_int_equal(calls_in(profile, "stage", "key=value"), 3);
	return profile;
}

static void assert_only_run_time_records(const char *compiler)
{
	json_t *profile;

	require_program(compiler);
	assert_builds("%s" WARN HERE "constant/sums.cpp" LIBRARY " -o app", compiler);
	profile = assert_three_uses_are_counted();
	assert_int_equal(calls_in(profile, "main", "handle"), 3);
	assert_int_equal(calls_in(profile, "main", "twice"), 2);
	assert_int_equal(calls_in(profile, "main", "even"), 1);
	assert_int_equal(calls_in(profile, "main", "odd"), 1);
	assert_null(find_event_row(profile, "main", "never"));
	assert_builds("%s -DPROF_DISABLE -fsyntax-only" WARN HERE "constant/sums.cpp", compiler);
}

TEST(constexpr_functions_record_at_run_time_alone)
{
	assert_only_run_time_records("g++ -std=c++20 -O2");
	assert_only_run_time_records("g++ -std=c++2b -O0");
	assert_only_run_time_records("clang++ -std=c++20 -O0");
	assert_only_run_time_records("clang++ -std=c++2b -O2");
}

#define KERNEL                                                                \
	"#include <prof.h>\n"                                                 \
	"KIND int f(int n) { PROF_SCOPE(\"f\"); PROF_FLOPS(n); return n; }\n" \
	"int (*keep)(int) = f;\n"

TEST(a_constexpr_function_has_the_code_of_any_other_and_no_function_event_of_prof)
{
	static const char *const compilers[] = {"g++ -std=c++20", "clang++ -std=c++20"};

	write_file("f.cpp", KERNEL);
	for (size_t i = 0; i < LENGTH(compilers); i++) {
		const char *compile = format("%s -S -o - f.cpp" WARN, compilers[i]);
		const char *plain;

		require_program(compilers[i]);
		plain = assert_success(run_shell("%s -O2 -DKIND=inline", compile))->out;
		assert_string_equal(run_shell("%s -O2 -DKIND=constexpr", compile)->out, plain);
		assert_occurs(run_shell("%s -finstrument-functions -DKIND=constexpr", compile)->out,
			      "__cyg_profile_func_enter@", 1);
	}
}

static void assert_host_records(void)
{
	json_t *profile = assert_three_uses_are_counted();

	assert_int_equal(calls_in(profile, "main", "handle"), 5);
	assert_int_equal(calls_in(profile, "main", "on_both"), 1);
}

static void assert_clang_builds(const char *language)
{
	const char *clang = format("clang++ %s" WARN HERE "gpu/shared.cu", language);

	require_program("clang++");
	assert_builds("%s --cuda-device-only -fgpu-rdc -O2 -S -o device.s", clang);
	assert_contains(read_file("device.s"), "on_device");
	assert_lacks(read_file("device.s"), "prof_");
	assert_builds("%s --cuda-host-only -c && clang++ shared.o" LIBRARY " -o app", clang);
	assert_host_records();
	assert_builds("%s -DPROF_DISABLE -fsyntax-only", clang);
}

TEST(a_kernel_has_one_name_on_both_sides)
{
	const char *clang = "clang++ -std=c++20 -x hip -nogpuinc -nogpulib -S -o - k.cu" INCLUDE;
	const char *name = "_Z6kernelIZ6launchiEUlvE_EvT_";

	require_program("clang++");
	write_file("k.cu", "#include <prof.h>\n"
			   "struct dim3 { int x, y, z; };\n"
			   "int hipLaunchKernel(void *, dim3, dim3, void **, size_t, void *);\n"
			   "template <class F> __attribute__((global)) void kernel(F f) { f(); }\n"
			   "template <class F> void *address(F) { return (void *)kernel<F>; }\n"
			   "void *launch(int e) { PROF_SCOPE(\"a\"); PROF_EVENT_START(e);\n"
			   "return address([] {}); }\n");
	assert_contains(assert_success(run_shell("%s --cuda-host-only", clang))->out, name);
	assert_contains(assert_success(run_shell("%s --cuda-device-only", clang))->out, name);
}

TEST(clang_builds_cuda)
{
	assert_clang_builds("-std=c++17 -x cuda -nocudainc -nocudalib --cuda-path=none");
}

TEST(clang_builds_hip)
{
	assert_clang_builds("-std=c++20 -x hip -nogpuinc -nogpulib");
}

static void require_nvcc(void)
{
	skip_if(run_shell(NVCC " --version")->status != 0, "no CUDA toolkit");
}

TEST(nvcc_builds_cuda)
{
	require_nvcc();
	assert_builds(NVCC " -std=c++20 --extended-lambda" NVCC_WARN HERE "gpu/shared.cu" LIBRARY
			   " -o app");
	assert_host_records();
	assert_builds(NVCC " -std=c++17 --extended-lambda -DPROF_DISABLE -c" NVCC_WARN HERE
			   "gpu/shared.cu");
}

TEST(the_cuda_example_runs)
{
	json_t *row;

	require_nvcc();
	assert_builds(NVCC NVCC_WARN " '" SOURCE_DIR "/examples/cuda_norm.cu'" LIBRARY " -o app");
	row = event_row(profile_of("./app >out"), "main", "sum_of_squares");
	assert_contains(read_file("out"), "host: 333833500\n");
	assert_int_equal(count_of(row, "calls"), 1);
	assert_real_equal(real_of(row, "flops"), 2000);
}
