/* SPDX-License-Identifier: MIT */
/* The macros in functions that run both in the compiler and in the program. */
#include "../every_macro.h"

static constexpr int twice(const char *name, int n) noexcept
{
	EVERY_MACRO(name, n);
	PROF_SCOPE("level " + std::to_string(n));
	return 2 * n;
}

template <class T> struct counter {
	constexpr explicit counter(T n)
	{
		EVERY_MACRO("third", n);
	}
};

static consteval int never_at_run_time(int n)
{
	EVERY_MACRO("never", n);
	return [n] {
		EVERY_MACRO("never", n); /* NOLINT(bugprone-lambda-function-name) */
		return n;
	}();
}

static_assert(twice("never", 3) == 6);
[[maybe_unused]] static constexpr counter<short> constructed(5);
static constinit int initialised = twice("never", 1);

int main()
{
	int sum = never_at_run_time(1) + initialised;

	handle = prof_event("handle");
	for (PROF_SCOPE("loop"); sum < 5; sum++)
		PROF_FLOPS(1);
	/* Macros such as strdupa give a statement expression. */
	for (const char *name : {"even", "odd"}) {
		PROF_SCOPE(__extension__({
			const char *copy = name;
			copy;
		}));
	}
	/* Constant arguments must not let the optimiser take these for constants. */
	sum += twice("first", 1) + twice("second", 2);
	[[maybe_unused]] counter<int> third(4);
	return sum != 11;
}
