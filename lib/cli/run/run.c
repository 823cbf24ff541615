/* SPDX-License-Identifier: MIT */
/* prof run. It becomes the program, whose exit status, signals and streams are thus its own. */
#include "cli/run/run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/elf/binary.h"
#include "base/elf/symbols.h"
#include "base/process/launcher.h"
#include "core/state/configure.h"

/* As a shell has them. */
enum {
	CANNOT_EXECUTE = 126,
	NOT_FOUND = 127,
};

static _Noreturn void exit_without_memory(void)
{
	cli_complain("cannot prepare the run: %s", strerror(ENOMEM));
	exit(CLI_FAILED);
}

char *cli_run_text(const char *format, ...)
{
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, format);
	length = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (length < 0)
		exit_without_memory();
	return text;
}

void cli_run_set(const char *variable, const char *value)
{
	if (setenv(variable, value, 1))
		exit_without_memory();
}

bool cli_run_speaks(void)
{
	return profi_launcher_rank() == 0;
}

/* Such a program exports nothing that would tell the module. None is smaller than this. */
static bool holds_petsc(const char *path, off_t size)
{
	const off_t least_size = 1 << 19;
	int fd = size >= least_size ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	struct profi_symbols *symbols = fd < 0 ? NULL : profi_symbols_read(fd, PROFI_ALL_SYMBOLS);
	bool is_found = false;

	for (size_t i = 0; symbols && i < symbols->count && !is_found; i++)
		is_found = strcmp(symbols->items[i].name, "PetscFinalize") == 0;
	profi_symbols_free(symbols);
	if (fd >= 0)
		close(fd);
	return is_found;
}

/* Warns if the loader will not preload. False if this is no file that could be run. */
static bool inspect(const char *path)
{
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode) || access(path, X_OK))
		return false;
	if ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
	    (status.st_mode & S_ISGID && status.st_gid != getgid()))
		cli_complain("\"%s\" is set-user-ID or set-group-ID, so it runs without prof's "
			     "modules and settings",
			     profi_show(path).text);
	else if (profi_binary_is_static(path))
		cli_complain("\"%s\" is linked statically, so no module can be loaded; it is "
			     "profiled only if it links prof",
			     profi_show(path).text);
	else if (holds_petsc(path, status.st_size))
		cli_complain("PETSc's events are not recorded, as \"%s\" links PETSc statically",
			     profi_show(path).text);
	return true;
}

static void inspect_program(const char *name)
{
	const char *folders = getenv("PATH");

	if (strchr(name, '/')) {
		inspect(name);
		return;
	}
	while (folders) {
		int length = (int)strcspn(folders, ":");
		char *path = cli_run_text("%.*s%s%s", length, folders, length ? "/" : "", name);

		folders = inspect(path) || !folders[length] ? NULL : folders + length + 1;
		free(path);
	}
}

/* Gives the program and its arguments. */
static char **take_options(int argc, char **argv)
{
	int at = 1;

	for (; at < argc && argv[at][0] == '-' && argv[at][1] && strcmp(argv[at], "--") != 0;
	     at++) {
		if (strncmp(argv[at], PROFI_ARGUMENT_PREFIX, strlen(PROFI_ARGUMENT_PREFIX)) == 0)
			cli_run_take_setting(argv[at]);
		else
			cli_next_option(&cli_run, 2, (char *[]){argv[0], argv[at], NULL});
	}
	at += at < argc && strcmp(argv[at], "--") == 0;
	if (at == argc)
		cli_misused(&cli_run, "no program is given");
	return argv + at;
}

static int run(int argc, char **argv)
{
	char **program = take_options(argc, argv);
	int error;

	cli_run_settle_settings();
	if (!cli_run_add_modules())
		return CLI_FAILED;
	if (cli_run_speaks())
		inspect_program(program[0]);
	execvp(program[0], program);
	error = errno;
	cli_complain("cannot run \"%s\": %s", profi_show(program[0]).text, strerror(error));
	return error == ENOENT || error == ENOTDIR ? NOT_FOUND : CANNOT_EXECUTE;
}

const struct cli_command cli_run = {
	.name = "run",
	.synopsis = "[--prof-NAME=VALUE]... [--] PROGRAM [ARGUMENT]...",
	.summary = "profile a program that need not link prof",
	.help = "Runs a program, and reports its hot functions and its use of MPI, OpenCL, "
		"OpenMP,\n"
		"OpenACC, Kokkos, PETSc and NVTX.\n"
		"Under MPI, use it as: mpirun -n 4 prof run -- PROGRAM\n\n"
		"  --prof-NAME=VALUE    a setting, such as --prof-output=run.json,run.html\n"
		"  --prof-help          list the settings\n",
	.short_options = ":h",
	.options = (const struct option[]){{"help", no_argument, NULL, 'h'}, {0}},
	.run = run,
};
