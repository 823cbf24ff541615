/* SPDX-License-Identifier: MIT */
/* A real symbol for each inline function, for other languages and for code that takes its address.
 */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define PROF_IMPL_INLINE
#include <prof.h>
