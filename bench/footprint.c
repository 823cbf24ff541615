/* SPDX-License-Identifier: MIT */
/* Time and memory of whole processes. Usage: footprint WORKLOAD WORKLOAD-WITHOUT-PROF JSON-PATH */
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure.h"

enum {
	ROUNDS = 201,
	SIGNAL_ROUNDS = 21,
};

struct footprint {
	double ns;
	double peak_mib;
};

static struct footprint run(char *program, char *names, char *calls, const char *output)
{
	char *arguments[] = {program, names, calls, NULL};
	posix_spawn_file_actions_t actions;
	struct rusage usage;
	double start;
	int status;
	pid_t pid;

	setenv("PROF_OUTPUT", output, 1);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	start = now_ns();
	if (posix_spawn(&pid, program, &actions, NULL, arguments, environ) ||
	    wait4(pid, &status, 0, &usage) != pid || status != 0)
		give_up("%s %s %s failed", program, names, calls);
	posix_spawn_file_actions_destroy(&actions);
	return (struct footprint){now_ns() - start, (double)usage.ru_maxrss / 1024};
}

static void start_up(char *with, char *without)
{
	double added_ms[ROUNDS];
	struct spread added;

	for (int i = 0; i < ROUNDS; i++)
		added_ms[i] =
			(run(with, "0", "0", "stderr").ns - run(without, "0", "0", "stderr").ns) /
			1e6;
	added = spread_of(added_ms, ROUNDS);
	printf("Start-up and an empty report add %.2f ms (quartiles %.2f-%.2f)\n", added.median,
	       added.low, added.high);
}

static void many_calls(char *program)
{
	printf("Peak memory is %.1f MiB after 1,000 calls and %.1f MiB after 100,000,000\n",
	       run(program, "1", "1000", "stderr").peak_mib,
	       run(program, "1", "100000000", "stderr").peak_mib);
}

static void many_names(char *program, char *names, const char *path)
{
	struct footprint unwritten = run(program, names, "2", "none");
	struct footprint footprint = run(program, names, "2", path);
	struct stat file;

	if (stat(path, &file) || unlink(path))
		give_up("%s was not written", path);
	printf("%7s names, called twice and written as JSON: %.2f s, %.0f MiB; the file has %.0f "
	       "MiB\n",
	       names, footprint.ns / 1e9, footprint.peak_mib, (double)file.st_size / (1 << 20));
	printf("%7s names, only recorded: %.2f s, %.0f MiB\n", names, unwritten.ns / 1e9,
	       unwritten.peak_mib);
}

static double ms_to_die(char *program, char *names)
{
	char *arguments[] = {program, names, "100", "stop", NULL};
	double start;
	int status;
	pid_t pid;

	if (posix_spawn(&pid, program, NULL, NULL, arguments, environ) ||
	    waitpid(pid, &status, WUNTRACED) != pid || !WIFSTOPPED(status))
		give_up("%s did not stop", program);
	start = now_ns();
	if (kill(pid, SIGTERM) || kill(pid, SIGCONT) || waitpid(pid, &status, 0) != pid ||
	    !WIFSIGNALED(status))
		give_up("SIGTERM did not end %s", program);
	return (now_ns() - start) / 1e6;
}

static void time_limit(char *program, char *names, const char *path)
{
	double ms[SIGNAL_ROUNDS];

	setenv("PROF_OUTPUT", path, 1);
	for (int i = 0; i < SIGNAL_ROUNDS; i++) {
		ms[i] = ms_to_die(program, names);
		if (unlink(path))
			give_up("%s was not written", path);
	}
	printf("%7s events, from SIGTERM to the end, with JSON: %.1f ms\n", names,
	       spread_of(ms, SIGNAL_ROUNDS).median);
}

int main(int argc, char **argv)
{
	if (argc != 4)
		give_up("usage: footprint WORKLOAD WORKLOAD-WITHOUT-PROF JSON-PATH");
	start_up(argv[1], argv[2]);
	many_calls(argv[1]);
	time_limit(argv[1], "200", argv[3]);
	time_limit(argv[1], "10000", argv[3]);
	many_names(argv[1], "100000", argv[3]);
	many_names(argv[1], "1000000", argv[3]);
	return 0;
}
