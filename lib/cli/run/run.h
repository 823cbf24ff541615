/* SPDX-License-Identifier: MIT */
/* The parts of prof run. Each changes this process's environment, which the program inherits. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "cli/cli.h"

/* run.c. Both exit if there is no memory. The text is to be freed. */
__attribute__((format(printf, 1, 2))) char *cli_run_text(const char *format, ...);
void cli_run_set(const char *variable, const char *value);

/* False on all ranks of a job but one, so that what all would say is said once. */
bool cli_run_speaks(void);

/* settings.c. Both exit if a setting is bad. */
void cli_run_take_setting(const char *argument);
void cli_run_settle_settings(void);

/* modules.c. Says why if it cannot. */
bool cli_run_add_modules(void);

#endif
