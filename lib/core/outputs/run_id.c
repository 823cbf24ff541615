/* SPDX-License-Identifier: MIT */
#include "core/outputs/run_id.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/process/launcher.h"
#include "base/system.h"
#include "core/outputs/releases.h"
#include "core/state/configure.h"
#include "core/state/registry.h"

static struct profi_command above;
static uint32_t own_id[3];

/* At load, since a child that is forked before prof starts must have it too. */
__attribute__((constructor)) static void choose_own_id(void)
{
	PROFI_KEEP_ERRNO();

	if (!(own_id[0] | own_id[1] | own_id[2]))
		profi_random_id(own_id);
}

static uint64_t date_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

struct profi_phrase profi_command_new(void)
{
	uint32_t id[3];

	profi_random_id(id);
	return profi_phrase_of("%" PRIu64 "-%" PRIx32 "-%" PRIx32 "-%" PRIx32 "-%d", date_ns(),
			       id[0], id[1], id[2], (int)getpid());
}

bool profi_command_read(struct profi_command *command)
{
	char *at = secure_getenv(PROFI_RUN_VARIABLE);
	uint64_t start_date_ns = at ? strtoull(at, &at, 10) : 0;

	for (int word = 0; word < 3; word++) {
		if (!at || *at != '-')
			return false;
		command->id[word] = (uint32_t)strtoul(at + 1, &at, 16);
	}
	command->start_date_ns = start_date_ns;
	command->pid = *at == '-' ? (pid_t)strtol(at + 1, NULL, 10) : 0;
	return true;
}

const struct profi_command *profi_command_above(void)
{
	return above.start_date_ns ? &above : NULL;
}

static void choose_id(struct profi_registry *registry)
{
	bool has_command = profi_command_read(&above);

	choose_own_id();
	registry->is_launched = profi_launcher_run_id(registry->run_id);
	if (!registry->is_launched)
		memcpy(registry->run_id, has_command ? above.id : own_id, sizeof registry->run_id);
	/* Or a live folder would hold the two as one run, with each rank twice. */
	if (profi_has_older_release())
		registry->run_id[0] ^= PROF_IMPL_RELEASE;
}

/*
 * Not argv[0], which programs rewrite. The size tells two files of one name apart, which their
 * folders would not: each node may have a copy in a folder of its own.
 */
static void name_program(struct profi_registry *registry)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives an address as a number */
	const char *path = (const char *)getauxval(AT_EXECFN);
	struct stat file;

	registry->program = path && strcmp(path, "/proc/self/exe") != 0
				    ? basename(path)
				    : program_invocation_short_name;
	if (stat("/proc/self/exe", &file) == 0)
		registry->program_size = (uint32_t)file.st_size;
}

void profi_run_begin(void)
{
	struct profi_registry *registry = &profi_registry;
	uint64_t now_ns = date_ns();

	PROF_IMPL_STORE(registry->pid, getpid());
	registry->start_date = (time_t)(now_ns / 1000000000);
	if (registry->started)
		return;
	registry->date_offset_ns = now_ns - profi_monotonic_ns();
	choose_id(registry);
	name_program(registry);
}
