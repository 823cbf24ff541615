/* SPDX-License-Identifier: MIT */
/* The only file that needs the OpenACC runtime: libgomp never calls a tool that is linked in. */
#include <prof_openacc.h>

#include "modules/openacc/module.h"

void prof_acc_start(void)
{
	profi_acc_attach(acc_prof_register);
}
