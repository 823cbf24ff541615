/* SPDX-License-Identifier: MIT */
#include "core/process/unrecorded.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/elf/place.h"
#include "base/process/launcher.h"
#include "base/process/streams.h"
#include "base/system.h"
#include "base/units.h"
#include "core/outputs/outputs.h"
#include "core/outputs/run_id.h"
#include "core/process/life.h"
#include "core/state/observer.h"
#include "core/state/registry.h"

enum {
	LEAST_NS_OF_PROGRAM = 25000000,
	LEAST_NS_OF_HELPER = 100000000,
	LEAST_PART_OF_CHILDREN = 10, /* a script that drives them uses less */
};

struct use {
	uint64_t user_ns, all_ns;
};

static pid_t sampled_pid, chosen_pid;
static struct use earlier; /* before an exec, and in the loader */
static bool has_answered;
static unsigned copies;

static uint64_t ns_of(struct timeval time)
{
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

static struct use use_of(int whose)
{
	struct rusage usage = {0};

	getrusage(whose, &usage);
	return (struct use){ns_of(usage.ru_utime), ns_of(usage.ru_utime) + ns_of(usage.ru_stime)};
}

static struct use own_use(void)
{
	const struct use now = use_of(RUSAGE_SELF);

	return (struct use){profi_since(now.user_ns, earlier.user_ns),
			    profi_since(now.all_ns, earlier.all_ns)};
}

void profi_note_sampling(bool is_on)
{
	struct profi_command command;

	earlier = use_of(RUSAGE_SELF);
	if (profi_command_read(&command))
		chosen_pid = command.pid;
	PROF_IMPL_STORE(sampled_pid, is_on ? getpid() : 0);
}

void profi_note_answer(void)
{
	PROF_IMPL_STORE(has_answered, true);
}

bool profi_has_worked(void)
{
	uint64_t children_ns;
	struct use own;

	PROFI_EACH_OBSERVER (observer, has_work)
		if (observer->has_work())
			return true;
	if (!PROFI_LOAD(sampled_pid) || PROFI_LOAD(sampled_pid) != getpid())
		return false;
	own = own_use();
	children_ns = use_of(RUSAGE_CHILDREN).all_ns;
	return (own.user_ns >= LEAST_NS_OF_HELPER ||
		(chosen_pid == getpid() && own.all_ns >= LEAST_NS_OF_PROGRAM)) &&
	       own.all_ns >= children_ns / LEAST_PART_OF_CHILDREN;
}

bool profi_owes_answer(void)
{
	return chosen_pid && (chosen_pid == getpid() || profi_has_worked());
}

void profi_note_copy(void)
{
	__atomic_fetch_add(&copies, 1, __ATOMIC_RELAXED);
}

static void count_thread(pid_t thread_id, void *count)
{
	(void)thread_id;
	++*(unsigned *)count;
}

bool profi_had_better_report_early(void)
{
	unsigned threads = 0;

	if (chosen_pid && PROFI_LOAD(copies) == 1 && !PROFI_LOAD(profi_registry.started) &&
	    profi_has_worked())
		profi_threads_list(count_thread, &threads);
	return threads > 1;
}

bool profi_is_shell_or_launcher(void)
{
	static const char names[] =
		" ash bash bsd-csh busybox csh dash fish ksh ksh93 mksh sh tcsh zsh"
		" hydra_pmi_proxy mpiexec.hydra orted orterun prte prted srun ";
	char path[PATH_MAX] = "", word[NAME_MAX + 3];

	if (readlink(PROFI_PROGRAM_FILE, path, sizeof path - 1) < 0)
		return false;
	(void)snprintf(word, sizeof word, " %.*s ", NAME_MAX, basename(path));
	return strstr(names, word) != NULL;
}

static bool wants_no_output(void)
{
	const char *output = secure_getenv(profi_output_setting.variable);

	return !profi_setting_will_be_on(&profi_enable_setting) ||
	       !profi_outputs_targets(PROFI_LOAD(profi_registry.started) || !output || !*output ||
						      profi_outputs_check(output)
					      ? NULL
					      : output);
}

void profi_explain_silence(void)
{
	const char *start =
		"nothing was recorded, as prof saw no event and no runtime that it knows";

	if (chosen_pid != getpid() || __atomic_exchange_n(&has_answered, true, __ATOMIC_RELAXED) ||
	    use_of(RUSAGE_CHILDREN).all_ns || profi_launcher_rank() != 0 ||
	    profi_is_shell_or_launcher() || wants_no_output())
		return;
	if (sampled_pid)
		profi_warn("%s, and %s of processor time is too little to sample", start,
			   profi_figure_time((double)own_use().all_ns).text);
	else
		profi_warn("%s, and PROF_HOTSPOTS is 0", start);
}
