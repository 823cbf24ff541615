/* SPDX-License-Identifier: MIT */
/* The prof command. It reads what programs record, and records nothing itself. */
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"
#include "prof.h"

static const struct cli_command *const commands[] = {&cli_run,   &cli_report, &cli_diff,
						     &cli_scale, &cli_top,    NULL};

static int print_help(void)
{
	puts("Usage: prof COMMAND [ARGUMENT]...\n"
	     "Profiles programs, and reads, compares and watches their profiles.\n");
	for (const struct cli_command *const *command = commands; *command; command++)
		printf("  %-11s %s\n", (*command)->name, (*command)->summary);
	puts("\n  -h, --help  show this text; after a command, show its options\n"
	     "  --version   show the version\n\n"
	     "The exit status is 0, 1 for a slowdown, or 2 for bad usage or input.\n"
	     "See also: man 1 prof");
	return cli_finish_stdout();
}

int main(int argc, char **argv)
{
	if (argc < 2)
		cli_misused(NULL, "no command is given");
	if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
		return print_help();
	if (strcmp(argv[1], "--version") == 0) {
		puts("prof " PROF_VERSION);
		return cli_finish_stdout();
	}
	for (const struct cli_command *const *command = commands; *command; command++)
		if (strcmp(argv[1], (*command)->name) == 0)
			return (*command)->run(argc - 1, argv + 1);
	cli_misused(NULL, "there is no %s \"%s\"", argv[1][0] == '-' ? "option" : "command",
		    profi_show(argv[1]).text);
}
