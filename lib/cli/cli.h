/* SPDX-License-Identifier: MIT */
/* What the subcommands of prof share. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <getopt.h>
#include <stdbool.h>

#include "read/source.h"

#define CLI_RUN_HELP "  --run ID             the run whose id begins with ID [the newest]\n"

enum {
	CLI_OK = 0,
	CLI_FAILED = 2, /* bad usage, bad input, or an output that cannot be written */
};

struct cli_command {
	const char *name;
	const char *synopsis; /* what follows the name */
	const char *summary;
	const char *help;          /* what it does, and its options */
	const char *short_options; /* for getopt_long(); they begin with ":h" */
	const struct option *options;
	int (*run)(int argc, char **argv); /* argv[0] is the name */
};

extern const struct cli_command cli_run, cli_report, cli_diff, cli_scale, cli_top;

/* The next option's letter, or -1 after the last. Exits on --help and on a mistake. */
int cli_next_option(const struct cli_command *command, int argc, char **argv);

/* The one argument that follows the options. Exits unless there is exactly one. */
const char *cli_only_operand(const struct cli_command *command, int argc, char **argv,
			     const char *what);

/* The command is NULL for a mistake that comes before one. */
__attribute__((noreturn, format(printf, 2, 3))) void cli_misused(const struct cli_command *command,
								 const char *format, ...);

/* One line on stderr. Users' text must come through profi_show(). */
__attribute__((format(printf, 1, 2))) void cli_complain(const char *format, ...);

/* Readers complain on stderr, and show their progress there if it is a terminal. */
extern const struct profi_read_options cli_read_defaults;

/* Whether stdout is a terminal that can move its cursor, and one that may show colours. */
bool cli_stdout_is_screen(void);
bool cli_stdout_has_colour(void);

/* Flushes stdout, and gives the exit status that follows from what became of it. */
int cli_finish_stdout(void);

#endif
