/* SPDX-License-Identifier: MIT */
/* Arguments, messages, and what the terminal can show. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

static bool is_screen(int fd)
{
	const char *kind = getenv("TERM");

	return isatty(fd) && !(kind && strcmp(kind, "dumb") == 0);
}

bool cli_stdout_is_screen(void)
{
	return is_screen(STDOUT_FILENO);
}

bool cli_stdout_has_colour(void)
{
	const char *refusal = getenv("NO_COLOR");

	return cli_stdout_is_screen() && !(refusal && *refusal);
}

/* Replaces the line of progress. NULL erases it. */
static void show_progress(const char *text)
{
	static bool is_shown;

	if (text && is_screen(STDERR_FILENO)) {
		fprintf(stderr, "\r\033[Kprof: %s", text);
		is_shown = true;
	} else if (is_shown) {
		fputs("\r\033[K", stderr);
		is_shown = false;
	}
}

const struct profi_read_options cli_read_defaults = {
	.run_option = "--run",
	.complain = cli_complain,
	.show_progress = show_progress,
};

void cli_complain(const char *format, ...)
{
	char line[2048];
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(line, sizeof line, format, arguments);
	va_end(arguments);
	show_progress(NULL);
	fprintf(stderr, "prof: %s\n", line);
}

void cli_misused(const struct cli_command *command, const char *format, ...)
{
	char mistake[1024];
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(mistake, sizeof mistake, format, arguments);
	va_end(arguments);
	cli_complain("%s; try \"prof %s%s--help\"", mistake, command ? command->name : "",
		     command ? " " : "");
	exit(CLI_FAILED);
}

int cli_finish_stdout(void)
{
	if (fflush(stdout) == 0 && !ferror(stdout))
		return CLI_OK;
	cli_complain("cannot write to stdout: %s", strerror(errno));
	return CLI_FAILED;
}

static _Noreturn void exit_with_help(const struct cli_command *command)
{
	printf("Usage: prof %s %s\n%s  -h, --help           show this text\n", command->name,
	       command->synopsis, command->help);
	exit(cli_finish_stdout());
}

int cli_next_option(const struct cli_command *command, int argc, char **argv)
{
	int letter = getopt_long(argc, argv, command->short_options, command->options, NULL);

	if (letter == 'h')
		exit_with_help(command);
	if (letter == ':')
		cli_misused(command, "%s needs a value", profi_show(argv[optind - 1]).text);
	if (letter == '?') {
		const char alone[] = {'-', (char)optopt, '\0'};

		cli_misused(command, "there is no option \"%s\"",
			    profi_show(optopt && optopt != 'h' ? alone : argv[optind - 1]).text);
	}
	return letter;
}

const char *cli_only_operand(const struct cli_command *command, int argc, char **argv,
			     const char *what)
{
	if (optind == argc)
		cli_misused(command, "no %s is given", what);
	if (optind + 1 < argc)
		cli_misused(command, "\"%s\" is one %s too many", profi_show(argv[optind + 1]).text,
			    what);
	return argv[optind];
}
