/* SPDX-License-Identifier: MIT */
/* Giving settings their values, from prof_set, the environment and the program's arguments. */
#ifndef PROFI_CONFIGURE_H
#define PROFI_CONFIGURE_H

#define PROFI_ARGUMENT_PREFIX "--prof-"
#define PROFI_RUN_VARIABLE "PROFI_RUN"

int profi_set(const char *name, const char *value);
void profi_settings_read_environment(void);
void profi_settings_print_help(void);

/* Applies and removes prof's arguments. Returns the first error. */
int profi_settings_read_arguments(int *argc, char **argv);

#endif
