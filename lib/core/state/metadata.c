/* SPDX-License-Identifier: MIT */
#include "core/state/metadata.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/system.h"
#include "core/state/job.h"
#include "core/state/lookup.h"
#include "core/state/problems.h"
#include "profile/programs.h"

enum {
	VALUE_SIZE = 4096,
	MOST_CPUS = 16384,
};

static bool store(struct profi_metadata_entry *entry, const char *value, size_t size)
{
	unsigned spare = !entry->in_use;

	if (size > entry->sizes[spare]) {
		char *buffer = profi_arena_take(&profi_registry.arena, 2 * size);

		if (!buffer)
			return false;
		entry->buffers[spare] = buffer;
		PROF_IMPL_STORE(entry->sizes[spare], 2 * size);
	}
	memcpy(entry->buffers[spare], value, size);
	PROF_IMPL_STORE(entry->in_use, spare);
	return true;
}

static bool set(struct profi_name *key, const char *value)
{
	struct profi_metadata_entry *entry = (struct profi_metadata_entry *)key->holder;

	if (entry)
		return store(entry, value, strlen(value) + 1);
	entry = profi_arena_take(&profi_registry.arena, sizeof *entry);
	if (!entry || !store(entry, value, strlen(value) + 1))
		return false;
	entry->key = key;
	entry->older = profi_registry.metadata;
	PROF_IMPL_STORE(profi_registry.metadata, entry);
	key->holder = entry;
	return true;
}

int profi_set_metadata(const char *key, const char *value)
{
	struct profi_name *name = profi_register(&profi_registry.keys, key, NULL, 0);
	bool is_set;

	if (!name)
		return key ? -ENOMEM : -EINVAL;
	if (!value || strnlen(value, PROFI_MAX_NAME_LENGTH + 1) > PROFI_MAX_NAME_LENGTH) {
		profi_problem(PROFI_BAD_NAME, key, NULL, 0,
			      "the value is NULL or longer than %d bytes; the call is ignored",
			      PROFI_MAX_NAME_LENGTH);
		return -EINVAL;
	}
	profi_lock();
	is_set = set(name, value);
	profi_registry.edits++;
	profi_unlock();
	if (!is_set)
		profi_problem_no_memory(key);
	return is_set ? 0 : -ENOMEM;
}

/* Each of these gives the value, in the buffer or not, or NULL if it is not known. */

static const char *command(char *buffer)
{
	size_t length = profi_read_kernel_file("/proc/self/cmdline", buffer, VALUE_SIZE);

	for (size_t i = 0; i + 1 < length; i++)
		if (!buffer[i])
			buffer[i] = ' ';
	return length ? buffer : program_invocation_name;
}

static const char *host(char *buffer)
{
	return gethostname(buffer, VALUE_SIZE) == 0 ? buffer : NULL;
}

static const char *cpu(char *buffer)
{
	struct utsname system;
	char *model;

	profi_read_kernel_file("/proc/cpuinfo", buffer, VALUE_SIZE);
	model = strstr(buffer, "model name");
	model = model ? strstr(model, ": ") : NULL;
	if (model) {
		model[strcspn(model, "\n")] = '\0';
		return model + 2;
	}
	return uname(&system) == 0 ? memcpy(buffer, system.machine, sizeof system.machine) : NULL;
}

static const char *clock_name(char *buffer)
{
	(void)snprintf(buffer, VALUE_SIZE, "%s", profi_clock_name(&profi_registry.clock));
	return buffer;
}

static int days_in_month(int year, int month)
{
	static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
	bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);

	return days[month] + (month == 1 && is_leap);
}

/* Not gmtime_r, whose first call fixes the time zone that the program's localtime_r will use. */
void profi_start_date(char text[PROFI_DATE_SIZE])
{
	int day = (int)(profi_registry.start_date / 86400);
	int second = (int)(profi_registry.start_date % 86400);
	int months = 1970 * 12;

	for (; day >= days_in_month(months / 12, months % 12); months++)
		day -= days_in_month(months / 12, months % 12);
	(void)snprintf(text, PROFI_DATE_SIZE, "%d-%02d-%02dT%02d:%02d:%02dZ", months / 12,
		       months % 12 + 1, day + 1, second / 3600, second / 60 % 60, second % 60);
}

static const char *date(char *buffer)
{
	profi_start_date(buffer);
	return buffer;
}

static const char *pid(char *buffer)
{
	(void)snprintf(buffer, VALUE_SIZE, "%d", (int)profi_registry.pid);
	return buffer;
}

static const char *version(char *buffer)
{
	return memcpy(buffer, PROF_VERSION, sizeof PROF_VERSION);
}

static const char *flops_source(char *buffer)
{
	uint32_t counter = profi_registry.flops_counter;

	(void)snprintf(buffer, VALUE_SIZE, "%s",
		       counter ? profi_registry.counter_names[__builtin_ctz(counter)]
			       : "PROF_FLOPS");
	return profi_registry.counter_count ? buffer : NULL;
}

/* Only where threads have taken the place of others, which a count of all would hide. */
static const char *threads_at_once(char *buffer)
{
	uint64_t most = PROFI_LOAD(profi_registry.other_threads.most_alive);

	(void)snprintf(buffer, VALUE_SIZE, "%" PRIu64, most + 1);
	return PROFI_LOAD(profi_registry.other_threads.ever) > most + most / 2 ? buffer : NULL;
}

/* An OpenMP runtime that binds threads narrows the main thread to its own place. */
static const char *thread_cap(char *buffer)
{
	const char *binding = secure_getenv("OMP_PROC_BIND");
	cpu_set_t cpus[MOST_CPUS / CPU_SETSIZE];

	if ((binding ? strcasecmp(binding, "false") != 0
		     : secure_getenv("OMP_PLACES") || secure_getenv("GOMP_CPU_AFFINITY") ||
			       secure_getenv("KMP_AFFINITY")) ||
	    sched_getaffinity(profi_registry.pid, sizeof cpus, cpus))
		return NULL;
	(void)snprintf(buffer, VALUE_SIZE, "%d", CPU_COUNT_S(sizeof cpus, cpus));
	return buffer;
}

/* Of the start or the last reset, on CLOCK_MONOTONIC. */
static uint64_t begin_ns(const struct profi_registry *registry)
{
	const struct profi_clock *clock = &registry->clock;
	uint64_t ticks = profi_since(registry->begin_ticks, clock->origin_ticks);

	return clock->is_hardware
		       ? clock->origin_ns + profi_whole((double)ticks * clock->ns_per_tick)
		       : registry->begin_ticks;
}

/* Only where it matters, since the scheduler always causes a little. */
static const char *processor_wait(char *buffer)
{
	const uint64_t least_ns = 250000000;
	uint64_t elapsed_ns = profi_since(profi_monotonic_ns(), begin_ns(&profi_registry));
	uint64_t running_ns, waiting_ns, percent;
	char *rest;

	if (elapsed_ns < least_ns ||
	    !profi_read_kernel_file("/proc/self/schedstat", buffer, VALUE_SIZE))
		return NULL;
	running_ns = strtoull(buffer, &rest, 10);
	waiting_ns = strtoull(rest, NULL, 10);
	if (waiting_ns < profi_max(least_ns, elapsed_ns / 10))
		return NULL;
	percent = waiting_ns / ((running_ns + waiting_ns) / 100);
	(void)snprintf(buffer, VALUE_SIZE, "%" PRIu64 "%%", percent);
	return percent >= 10 ? buffer : NULL;
}

static const struct {
	const char *key;
	const char *(*gather)(char *buffer);
} gathered[] = {
	{"command", command},
	{"host", host},
	{"cpu", cpu},
	{"clock", clock_name},
	{"date", date},
	{"pid", pid},
	{"prof_version", version},
	{"flops_source", flops_source},
	{"threads_at_once", threads_at_once},
	{"thread_cap", thread_cap},
	{PROFI_PROCESSOR_WAIT, processor_wait},
};

/* Never the whole environment, which holds secrets. prof-profile(5) has the same list. */
/* clang-format off */
static const char *const variables[] = {
	"OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OMP_DYNAMIC", "OMP_SCHEDULE", "OMP_WAIT_POLICY",
	"OMP_MAX_ACTIVE_LEVELS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS",

	"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY", "I_MPI_PIN_DOMAIN",
	"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_rmaps_base_mapping_policy",
	"SLURM_CPU_BIND_TYPE", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",

	"SLURM_JOB_ID", "SLURM_JOB_PARTITION", "SLURM_JOB_NUM_NODES", "SLURM_NTASKS",
	"SLURM_NTASKS_PER_NODE", "SLURM_CPUS_PER_TASK", "PBS_JOBID", "PBS_QUEUE", "PBS_NUM_NODES",
	"LSB_JOBID", "LSB_QUEUE", "FLUX_JOB_ID",
};
/* clang-format on */

static int collect_variables(struct profi_profile *profile, uint32_t rank, char *buffer)
{
	int error = 0;

	for (size_t i = 0; i < sizeof variables / sizeof *variables && !error; i++) {
		const char *value = secure_getenv(variables[i]);

		if (!value || profi_profile_find_metadata(profile, variables[i]))
			continue;
		(void)snprintf(buffer, VALUE_SIZE, "%s", value);
		error = profi_profile_add_metadata(profile, variables[i], buffer, rank);
	}
	return error;
}

/* What a reader needs to tell this process from the others that have its run's id. */
static int place_in_run(struct profi_profile *profile)
{
	const struct profi_registry *registry = &profi_registry;
	struct profi_run *run = profi_table_find(&profile->runs, sizeof *run, registry->run_id);

	if (!run)
		return 0;
	run->job_ranks = PROFI_LOAD(profi_job.ranks);
	run->pid = (uint32_t)registry->pid;
	run->is_forked = registry->forked;
	run->start_date_ns = (registry->date_offset_ns + begin_ns(registry)) / 1000 * 1000;
	run->end_date_ns = run->start_date_ns + run->elapsed_ns / 1000 * 1000;
	if (!registry->is_launched && !registry->is_under_run && !profi_job_has_other_ranks())
		return 0;
	return profi_profile_add_program(profile, registry->program, registry->program_size,
					 registry->rank);
}

int profi_metadata_collect(struct profi_profile *profile)
{
	uint32_t rank = profi_registry.rank;
	char buffer[VALUE_SIZE];
	int error = place_in_run(profile);

	for (const struct profi_metadata_entry *entry = profi_registry.metadata; entry && !error;
	     entry = entry->older)
		error = profi_profile_add_metadata(profile, entry->key->text,
						   entry->buffers[entry->in_use], rank);
	for (size_t i = 0; i < sizeof gathered / sizeof *gathered && !error; i++) {
		const char *value = profi_profile_find_metadata(profile, gathered[i].key)
					    ? NULL
					    : gathered[i].gather(buffer);

		if (value)
			error = profi_profile_add_metadata(profile, gathered[i].key, value, rank);
	}
	return error ? error : collect_variables(profile, rank, buffer);
}
