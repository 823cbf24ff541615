/* SPDX-License-Identifier: MIT */
/* Every macro in an inline function. In C, that is one that may use nothing static. */
#ifndef KERNEL_H
#define KERNEL_H

#include <prof.h>

inline void kernel(const char *name)
{
	PROF_FUNCTION();
	PROF_SCOPE("kernel scope");
	PROF_START("kernel literal");
	PROF_FLOPS(10);
	PROF_BYTES(80);
	PROF_STOP("kernel literal");
	PROF_START(name); /* a different literal wherever this is inlined */
	PROF_STOP(name);
	PROF_EVENT_START(prof_event("kernel handle"));
	PROF_EVENT_STOP(prof_event("kernel handle"));
	PROF_STAGE_PUSH("kernel stage");
	PROF_ATTR_BEGIN("key", name);
	PROF_ATTR_END("key");
	PROF_STAGE_POP();
}

void kernel_from_another_file(void);

#endif
