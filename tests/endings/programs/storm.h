/* SPDX-License-Identifier: MIT */
/* Threads that record, register names, allocate and query for ever, and show how far they are. */
#ifndef TESTS_STORM_H
#define TESTS_STORM_H

#include <fcntl.h>
#include <prof.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	STORM_THREADS = 4,
	STORM_NAMES = 100,
};

/* In a file, which outlives the process. */
struct storm_progress {
	_Alignas(64) uint64_t started;
	uint64_t finished;
};

static inline struct storm_progress *storm_progress(const char *path)
{
	const size_t size = STORM_THREADS * sizeof(struct storm_progress);
	int fd = open(path, O_RDWR | O_CREAT, 0600);
	void *progress = ftruncate(fd, (off_t)size) == 0
				 ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
				 : MAP_FAILED;

	if (progress == MAP_FAILED)
		abort();
	close(fd);
	return progress;
}

static inline void storm_step(struct storm_progress *own)
{
	uint64_t step = __atomic_add_fetch(&own->started, 1, __ATOMIC_SEQ_CST);
	struct prof_perf_info info;
	void *volatile block;
	char name[64];

	PROF_START("step");
	(void)snprintf(name, sizeof name, "%p %d", (void *)own, (int)(step / 16 % STORM_NAMES));
	PROF_START(name);
	block = malloc(2000 + step % 5000);
	free(block);
	PROF_STOP(name);
	if (step % 8 == 0)
		prof_get_perf_info(PROF_STAGE_ALL, prof_event("step"), &info);
	PROF_STOP("step");
	__atomic_add_fetch(&own->finished, 1, __ATOMIC_SEQ_CST);
}

static inline void *storm_thread(void *own)
{
	for (;;)
		storm_step(own);
	return NULL;
}

/* The calling thread is to be the first. It has made one step when this returns. */
static inline void storm_begin(struct storm_progress *progress, pthread_t *threads)
{
	storm_step(progress);
	threads[0] = pthread_self();
	for (int i = 1; i < STORM_THREADS; i++)
		if (pthread_create(&threads[i], NULL, storm_thread, &progress[i]))
			abort();
}

static inline struct storm_progress storm_sum(const char *path)
{
	struct storm_progress *progress = storm_progress(path), sum = {0, 0};

	for (int i = 0; i < STORM_THREADS; i++) {
		sum.started += progress[i].started;
		sum.finished += progress[i].finished;
	}
	munmap(progress, STORM_THREADS * sizeof *progress);
	return sum;
}

#endif
