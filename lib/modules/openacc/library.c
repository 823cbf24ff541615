/* SPDX-License-Identifier: MIT */
/* The entry of the library that ACC_PROFLIB names. */
#include "modules/openacc/module.h"

__attribute__((visibility("default"))) void
acc_register_library(acc_prof_reg reg, acc_prof_reg unreg, acc_prof_lookup_func lookup)
{
	(void)unreg;
	(void)lookup;
	profi_acc_attach(reg);
}
