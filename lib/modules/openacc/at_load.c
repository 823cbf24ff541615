/* SPDX-License-Identifier: MIT */
/* -Wl,-u,prof_acc_at_load draws this file out of the archive, with no change to the source. */
#include <prof_openacc.h>

void prof_acc_at_load(void);

/* Before the program's own constructors, which may hold constructs. */
__attribute__((constructor(102))) void prof_acc_at_load(void)
{
	prof_acc_start();
}
