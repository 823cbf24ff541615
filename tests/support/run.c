/* SPDX-License-Identifier: MIT */
#include "support/test.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
	DEFAULT_TIMEOUT_S = 120,
	SANITIZER_STATUS = 99,
	CANNOT_RUN_STATUS = 127
};

static bool is_inherited_setting(const char *entry)
{
	static const char *const patterns[] = {
		"PROF_*",      "OMP_*",    "OMPI_COMM_WORLD_*", "PMI_*",       "PMIX_RANK=*",
		"SLURM_PROC*", "MFLAGS=*", "MAKEFLAGS=*",       "MAKELEVEL=*", "PALS_*",
		"FLUX_*",      "JSM_*",    "PROFI_RUN=*",
	};

	for (size_t i = 0; i < LENGTH(patterns); i++)
		if (fnmatch(patterns[i], entry, 0) == 0)
			return true;
	return false;
}

void clear_inherited_settings(void)
{
	char **next = environ;

	for (char **entry = environ; *entry; entry++)
		if (!is_inherited_setting(*entry))
			*next++ = *entry;
	*next = NULL;
}

/* A file with no name, so that the scratch folder holds only what the child put there. */
static int open_capture(void)
{
	char path[] = "capture-XXXXXX";
	int fd = mkostemp(path, O_APPEND | O_CLOEXEC);

	assert_return_code(fd, errno);
	assert_return_code(unlink(path), errno);
	return fd;
}

const char *emulator(void)
{
	const char *name = getenv("TEST_EMULATOR");

	return name && *name ? name : NULL;
}

void exec_self(const char *const *argv)
{
	char path[PATH_MAX] = "";
	const char *command[MAX_ARGUMENTS + 5] = {emulator(), "-0", argv[0], path};

	if (!command[0]) {
		execv("/proc/self/exe", (char *const *)argv);
		return;
	}
	for (size_t i = 1; i <= MAX_ARGUMENTS && argv[i]; i++)
		command[3 + i] = argv[i];
	if (readlink("/proc/self/exe", path, sizeof path - 1) > 0)
		execvp(command[0], (char *const *)command);
}

static _Noreturn void become(const char *const *argv, const struct run_options *options, int out,
			     int err)
{
	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
	/* An ignored signal stays ignored across exec, which would hide one that prof raises. */
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_DFL);
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(out, STDOUT_FILENO);
	dup2(err, STDERR_FILENO);
	if (options->scenario) {
		setenv(SCENARIO_VARIABLE, scenario_name(options->scenario), 1);
		setenv("CMOCKA_TEST_ABORT", "1", 1);
	}
	for (size_t i = 0; i < LENGTH(options->env) && options->env[i]; i++)
		putenv((char *)options->env[i]);
	if (options->scenario)
		exec_self(argv);
	else
		execv("/bin/sh", (char *const *)argv);
	perror(argv[0]);
	_exit(CANNOT_RUN_STATUS);
}

/* Counts naps and reads no clock, which may be the fake. The child is left to be reaped. */
static bool ends_in_time(pid_t pid, unsigned timeout_s)
{
	for (unsigned naps = 0; naps < timeout_s * 1000; naps++) {
		siginfo_t info = {0};

		if (waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
		    info.si_pid == pid)
			return true;
		nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
	}
	return false;
}

static _Noreturn void fail_run(const struct run *run, const char *fault, const char *file, int line)
{
	fail_at(file, line, "%s: %s (status %d)\n--- stdout\n%.4000s--- stderr\n%.8000s---",
		run->what, fault, run->status, run->out, run->err);
}

/* The text tells of a finding in a grandchild, and the status of one made with stderr closed. */
static bool has_sanitizer_finding(const struct run *run)
{
	return SANITIZED && (run->status == SANITIZER_STATUS || strstr(run->err, "Sanitizer") ||
			     strstr(run->err, "runtime error:"));
}

/* qemu adds a last line when a signal ends its program. */
static const char *without_emulators_line(char *err)
{
	char *line = emulator() ? strstr(err, "qemu: uncaught target signal") : NULL;

	if (line && strchr(line, '\n') == line + strlen(line) - 1)
		*line = '\0';
	return err;
}

static const struct run *execute(const char *what, const char *const *argv,
				 const struct run_options *options)
{
	struct run *run = keep(calloc(1, sizeof *run), free);
	int out = open_capture(), err = open_capture(), status;
	struct rusage usage;
	bool in_time;

	run->what = what;
	run->pid = fork();
	if (run->pid < 0)
		fail_with("fork: %s", strerror(errno));
	if (run->pid == 0)
		become(argv, options, out, err);

	in_time =
		ends_in_time(run->pid, options->timeout_s ? options->timeout_s : DEFAULT_TIMEOUT_S);
	kill(-run->pid, SIGKILL); /* the child's own group: whatever it left running */
	assert_int_equal(wait4(run->pid, &status, 0, &usage), run->pid);
	run->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
	run->peak_kib = usage.ru_maxrss;
	run->out = read_descriptor(out);
	run->err = without_emulators_line(read_descriptor(err));
	close(out);
	close(err);

	if (!in_time)
		fail_run(run, "ran out of time", __FILE__, __LINE__);
	if (has_sanitizer_finding(run))
		fail_run(run, "a sanitizer found a fault", __FILE__, __LINE__);
	return run;
}

const struct run *run_with(const struct run_options *options)
{
	const char *argv[LENGTH(options->args) + 2] = {program_invocation_short_name};

	memcpy((void *)(argv + 1), (const void *)options->args, sizeof options->args);
	return execute(scenario_name(options->scenario), argv, options);
}

const struct run *run_shell(const char *pattern, ...)
{
	va_list args;
	char *command;

	va_start(args, pattern);
	if (vasprintf(&command, pattern, args) < 0)
		command = NULL;
	va_end(args);
	keep(command, free);
	return execute(command, (const char *[]){"sh", "-c", command, NULL},
		       &(struct run_options){0});
}

const struct run *assert_status_at(const struct run *run, int status, const char *file, int line)
{
	if (run->status != status)
		fail_run(run, format("should end with status %d", status), file, line);
	return run;
}

const struct run *assert_quiet_at(const struct run *run, const char *file, int line)
{
	assert_status_at(run, 0, file, line);
	if (*run->out || *run->err)
		fail_run(run, "should print nothing", file, line);
	return run;
}

const char *warnings(const struct run *run)
{
	static const char prefix[] = "prof: ";
	char *lines = keep(calloc(strlen(run->err) + 1, 1), free);
	char *end = lines;

	for (const char *line = run->err; *line;) {
		size_t length = strcspn(line, "\n");

		length += line[length] == '\n';
		if (strncmp(line, prefix, sizeof prefix - 1) == 0)
			end = mempcpy(end, line, length);
		line += length;
	}
	return lines;
}
