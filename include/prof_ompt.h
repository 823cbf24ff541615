/* SPDX-License-Identifier: MIT */
/* OpenMP's constructs as events. Calling either function links the tool. See prof-ompt(7). */
#ifndef PROF_OMPT_H
#define PROF_OMPT_H

#include "prof.h"

#ifdef PROF_DISABLE

#define prof_ompt_push(on, prefix) prof_impl_ompt_nothing(sizeof(prof_impl_ompt_types(on, prefix)))
#define prof_ompt_pop() prof_impl_ompt_nothing(0)

int prof_impl_ompt_types(int on, const char *prefix);

PROF_IMPL_INLINE int prof_impl_ompt_nothing(size_t unused)
{
	(void)unused;
	return 0;
}

#else

#ifdef __cplusplus
extern "C" {
#endif

/* prof_ompt_push(3): until the pop, record constructs or not, and add a prefix to their names. */
int prof_ompt_push(int on, const char *prefix);
int prof_ompt_pop(void);

#ifdef __cplusplus
}
#endif

#endif /* PROF_DISABLE */
#endif /* PROF_OMPT_H */
