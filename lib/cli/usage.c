/* SPDX-License-Identifier: MIT */
/* Arguments and messages. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "cli/cli.h"

struct cli_text cli_show(const char *text)
{
	struct cli_text shown;

	profi_printable(shown.text, sizeof shown.text, text);
	return shown;
}

static bool shows_progress;

void cli_progress(const char *text)
{
	const char *terminal = getenv("TERM");

	if (text ? !isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0)
		 : !shows_progress)
		return;
	fprintf(stderr, "\r\033[K%s", text ? text : "");
	shows_progress = text != NULL;
}

void cli_complain(const char *format, ...)
{
	char line[2048];
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(line, sizeof line, format, arguments);
	va_end(arguments);
	cli_progress(NULL);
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
		cli_misused(command, "%s needs a value", cli_show(argv[optind - 1]).text);
	if (letter == '?') {
		const char alone[] = {'-', (char)optopt, '\0'};

		cli_misused(command, "there is no option \"%s\"",
			    cli_show(optopt && optopt != 'h' ? alone : argv[optind - 1]).text);
	}
	return letter;
}

const char *cli_only_operand(const struct cli_command *command, int argc, char **argv,
			     const char *what)
{
	if (optind == argc)
		cli_misused(command, "no %s is given", what);
	if (optind + 1 < argc)
		cli_misused(command, "\"%s\" is one %s too many", cli_show(argv[optind + 1]).text,
			    what);
	return argv[optind];
}
