/* SPDX-License-Identifier: MIT */
/* Recording never traps, whichever floating-point traps are on, and leaves no flag for whole flops.
 */
#include <fenv.h>

#include "support/fake_clock.h"
#include "support/platform.h"
#include "support/process.h"
#include "support/record.h"

enum {
	ROUNDS = 2000,
	ODD_NS = 123456789, /* its square has more bits than a double */
};

/* Variables, so that no compiler does the rounding. */
static volatile double flops = 3, bytes = 2.5;
static prof_place_t place;

static void do_nothing(const struct prof_hook_info *info, void *arg)
{
	(void)info;
	(void)arg;
}

static void work(void)
{
	PROF_FLOPS(flops);
	PROF_BYTES(bytes);
}

static void record_in_every_way(void)
{
	prof_span_t span;

	REPEAT (WARM) {
		AROUND("long", spend(ODD_NS + repeats_left); PROF_FLOPS(repeats_left * ODD_NS));
		AROUND("outer", work(); AROUND("inner", work(); spend(ODD_NS)));
		IN_STAGE("stage", work(); spend(ODD_NS));
		PROF_ATTR_BEGIN("key", "value");
		assert_int_equal(prof_span_begin("span", &span), 0);
		work();
		spend(70001);
		assert_int_equal(prof_span_end(&span), 0);
		PROF_ATTR_END("key");
	}
	REPEAT (ROUNDS)
		AROUND("short", spend(101 + repeats_left % 7); work());
	REPEAT (3)
		AROUND("parent", work(); PROF_START("skipped"); work());
	PROF_STOP("skipped");
}

static void work_at_the_place(void)
{
	assert_int_equal(prof_set_place(place), 0);
	record_in_every_way();
	assert_int_equal(prof_set_place(0), 0);
	assert_int_equal(fetestexcept(FE_ALL_EXCEPT), 0);
}

static void record_on_two_threads(void)
{
	const struct prof_hooks hooks = {sizeof hooks, NULL, do_nothing, do_nothing, do_nothing};

	PROF_START("all");
	place = prof_get_place();
	record_in_every_way();
	on_threads(1, work_at_the_place);
	record_in_every_way();
	assert_int_equal(prof_subscribe(&hooks, NULL), 0);
	record_in_every_way();
	PROF_STOP("all");
	assert_int_equal(fetestexcept(FE_ALL_EXCEPT), 0);
}

static void start_prof(void)
{
	charge_readings(15);
	assert_int_equal(prof_init(NULL, NULL), 0);
	feclearexcept(FE_ALL_EXCEPT);
}

static void run_in_every_mode(void (*scenario)(void))
{
	static const char *const modes[] = {"PROF_BUDGET=0", "PROF_BUDGET=1%",
					    "PROF_TRACE=trace.json", "PROF_LIVE=live"};

	for (size_t i = 0; i < LENGTH(modes); i++) {
		json_t *profile = run_profiled(scenario, .env = {modes[i]}).profile;
		const json_t *row = event_row(profile, "main", "short");

		assert_int_equal(count_of(row, "bytes"), 4 * 2 * ROUNDS);
		assert_int_equal(has_flag(row, "estimated"), i == 1);
	}
}

SCENARIO(watch_the_flags)
{
	start_prof();
	record_on_two_threads();
}

CLOCK_TEST(no_flag_is_raised)
{
	run_in_every_mode(watch_the_flags);
}

#if ON_GLIBC
SCENARIO(trap_everything)
{
	start_prof();
	flops = 0.1;
	feenableexcept(FE_ALL_EXCEPT);
	REPEAT (WARM)
		AROUND("large", PROF_FLOPS(0x1p53); PROF_FLOPS(repeats_left * 1000000007));
	record_on_two_threads();
	fedisableexcept(FE_ALL_EXCEPT);
	assert_near(info_of("short").flops, 4 * ROUNDS * 0.1, 1e-9);
}

CLOCK_TEST(no_sum_traps)
{
	skip_if(feenableexcept(FE_DIVBYZERO) < 0, "this processor has no traps");
	fedisableexcept(FE_DIVBYZERO);
	run_in_every_mode(trap_everything);
}
#endif

ISOLATED_CLOCK_TEST(the_deviation_of_calls_whose_squares_pass_64_bits_is_right)
{
	REPEAT (WARM)
		AROUND("long", spend(repeats_left % 2 ? 1000 * MS : 9000 * MS));
	assert_near(info_of("long").stddev_s, 4, 1e-9);
}
