/* SPDX-License-Identifier: MIT */
/* Jobs that keep a live profile in the folder "live", and run beside the test. */
#ifndef TESTS_LIVE_H
#define TESTS_LIVE_H

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/process.h"
#include "support/record.h"

#define PROF "$TEST_EMULATOR '" BUILD_DIR "/bin/prof'"
#define LIVE "PROF_LIVE=live"

/* Gives up after a minute or more. */
#define AWAIT(condition)                                      \
	for (int naps = 0; !(condition); naps++, usleep(200)) \
		if (naps == 300000)                           \
	fail_with("it never came true that %s", #condition)

struct tally {
	_Atomic uint64_t started, finished;
};

/* What a job tells the test, through a mapping that prof has no part in. */
struct progress {
	_Atomic int ready;
	struct tally tallies[2];
};

struct job {
	pid_t pid; /* 0 once it has ended */
	struct progress *progress;
};

static inline struct progress *map_progress(void)
{
	int fd = open("progress", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	void *progress;

	assert_return_code(ftruncate(fd, sizeof(struct progress)), errno);
	progress = mmap(NULL, sizeof(struct progress), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	assert_true(progress != MAP_FAILED);
	close(fd);
	return progress;
}

/* For a scenario that has come to where the test wants it. */
static inline _Noreturn void stay_here(void)
{
	map_progress()->ready = 1;
	for (;;)
		pause();
}

/* Sends the signal, unless it is 0, and gives the one that ended the job. */
static inline int end_job(struct job *job, int signal_number)
{
	int status = 0;

	kill(job->pid, signal_number);
	waitpid(job->pid, &status, 0);
	job->pid = 0;
	return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static inline void release_job(void *pointer)
{
	struct job *job = pointer;

	if (job->pid)
		end_job(job, SIGKILL);
	munmap(job->progress, sizeof *job->progress);
	free(job);
}

/* Returns once the scenario is ready. It does not outlast the test. */
static inline struct job *start_job(void (*scenario)(void))
{
	struct job *job = keep(calloc(1, sizeof *job), release_job);
	pid_t pid;

	remove("progress");
	job->progress = map_progress();
	pid = fork();
	assert_return_code(pid, errno);
	if (pid == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
		setenv("CMOCKA_TEST_ABORT", "1", 1);
		setenv("PROF_LIVE", "live", 1);
		setenv("PROF_OUTPUT", "none", 1);
		scenario_argv = (char *[]){"job", NULL};
		exec_scenario(scenario);
	}
	job->pid = pid;
	AWAIT(job->progress->ready);
	return job;
}

static inline json_t *live_profile(void)
{
	assert_quiet(run_shell("exec " PROF " report live -o live.json"));

	return load_profile("live.json");
}

static inline const char *top_text(void)
{
	return assert_success(run_shell("exec " PROF " top live"))->out;
}

static inline size_t live_file_count(void)
{
	return occurrences(list_folder("live"), ".live");
}

/* The path of the only file in the folder. */
static inline const char *only_file(const char *folder)
{
	const char *names = list_folder(folder);

	assert_occurs(names, ".live", 1);
	assert_lacks(names, " ");
	return format("%s/%s", folder, names);
}

/* The first line that holds the part. */
static inline const char *line_with(const char *text, const char *part)
{
	const char *start = strstr(text, part);

	if (!start)
		fail_with("\"%s\" is not in:\n%s", part, text);
	while (start > text && start[-1] != '\n')
		start--;
	return format("%.*s", (int)strcspn(start, "\n"), start);
}

#endif
