/* SPDX-License-Identifier: MIT */
#include "core/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

size_t profi_read_start(const char *path, char *buffer, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? 0 : read(fd, buffer, size - 1);

	if (fd >= 0)
		close(fd);
	if (length < 0)
		length = 0;
	buffer[length] = '\0';
	return (size_t)length;
}

pid_t profi_thread_id(void)
{
	return (pid_t)syscall(SYS_gettid);
}

bool profi_thread_is_gone(pid_t thread_id)
{
	/* Signal 0 only asks. */
	return syscall(SYS_tgkill, getpid(), thread_id, 0) != 0 && errno == ESRCH;
}

bool profi_is_privileged(void)
{
	return getauxval(AT_SECURE) != 0;
}

/* The value of the first of these variables that holds a number, or 0. */
static uint32_t first_number(const char *const *names)
{
	for (; *names; names++) {
		const char *value = secure_getenv(*names);

		if (value && *value >= '0' && *value <= '9')
			return (uint32_t)strtoul(value, NULL, 10);
	}
	return 0;
}

uint32_t profi_launcher_rank(void)
{
	static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK",    "PMI_RANK",
					    "MV2_COMM_WORLD_RANK",  "SLURM_PROCID", NULL};

	return first_number(names);
}

uint32_t profi_launcher_ranks(void)
{
	/* Not SLURM_NTASKS, which the one process of a batch script has too. */
	static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
					    "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS", NULL};

	return first_number(names);
}

void profi_random_id(uint32_t id[3])
{
	struct timespec now;

	if (getrandom(id, 3 * sizeof *id, GRND_NONBLOCK) == 3 * sizeof *id)
		return;
	clock_gettime(CLOCK_REALTIME, &now);
	id[0] = (uint32_t)now.tv_sec;
	id[1] = (uint32_t)now.tv_nsec;
	id[2] = (uint32_t)getpid();
}
