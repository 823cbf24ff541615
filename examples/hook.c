/* SPDX-License-Identifier: MIT */
/*
 * Forwards events as ftrace markers, so that a trace of the kernel shows them too.
 *
 *     cc hook.c -lprof -o hook && ./hook /sys/kernel/tracing/trace_marker    # or any file
 */
#include <fcntl.h>
#include <prof.h>
#include <stdio.h>
#include <unistd.h>

static void begin(const struct prof_hook_info *info, void *fd)
{
	/* The slot goes from a begin to its own end, however events nest. */
	*info->slot = dprintf(*(int *)fd, "B|%d|%s\n", getpid(), info->name) > 0;
}

static void end(const struct prof_hook_info *info, void *fd)
{
	if (*info->slot)
		dprintf(*(int *)fd, "E|%d\n", getpid());
}

static void stage(const struct prof_hook_info *info, void *fd)
{
	dprintf(*(int *)fd, "stage %s\n", info->stage_name);
}

int main(int argc, char **argv)
{
	const char *path = argc > 1 ? argv[1] : "/dev/stdout";
	int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	struct prof_hooks hooks = {sizeof hooks, &fd, begin, end, stage};
	uint64_t id;

	if (fd < 0) {
		perror(path);
		return 1;
	}
	if (prof_subscribe(&hooks, &id) < 0)
		return 1;

	PROF_STAGE_PUSH("run");
	for (int i = 0; i < 2; i++) {
		PROF_SCOPE("step");
		PROF_START("wait");
		usleep(1000);
		PROF_STOP("wait");
	}
	PROF_STAGE_POP();

	prof_unsubscribe(id);
	return close(fd) != 0;
}
