/* SPDX-License-Identifier: MIT */
/* A thousand events, each with a site and code of its own. */
#include <prof.h>

#include "cases.h"

/* clang-format off */
#define PAIR(name) PROF_START(name); PROF_STOP(name);
#define TEN(each, name) \
	each(name "0") each(name "1") each(name "2") each(name "3") each(name "4") \
	each(name "5") each(name "6") each(name "7") each(name "8") each(name "9")
#define FUNCTION(n) __attribute__((noinline)) static void sites_##n(void) { TEN(PAIR, "site " #n) }
#define CALL(n) sites_##n();
#define ROW(each, n) \
	each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) \
	each(n##5) each(n##6) each(n##7) each(n##8) each(n##9)
#define HUNDRED(each) \
	ROW(each, 0) ROW(each, 1) ROW(each, 2) ROW(each, 3) ROW(each, 4) \
	ROW(each, 5) ROW(each, 6) ROW(each, 7) ROW(each, 8) ROW(each, 9)

HUNDRED(FUNCTION)

void thousand_sites(uint64_t pairs)
{
	for (uint64_t i = 0; i < pairs; i += 1000) {
		HUNDRED(CALL)
	}
}
/* clang-format on */
