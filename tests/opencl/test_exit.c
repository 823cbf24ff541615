/* SPDX-License-Identifier: MIT */
/* A signal handler that calls exit(), under each lock that the module takes for a command. */
#include <signal.h>

#include "device.h"
#include "modules/opencl/command.h"

enum {
	NEVER_INTERRUPTED = 3
};

static __thread long unlocks_left;

int __real_pthread_mutex_unlock(pthread_mutex_t *mutex);
int __wrap_pthread_mutex_unlock(pthread_mutex_t *mutex);
int __wrap_pthread_mutex_unlock(pthread_mutex_t *mutex)
{
	bool is_modules = mutex == &profi_cl_state.lock || mutex == &profi_cl_state.collecting;

	if (is_modules && unlocks_left && --unlocks_left == 0)
		(void)raise(SIGALRM);
	return __real_pthread_mutex_unlock(mutex);
}

static void exit_now(int number)
{
	(void)number;
	exit(0); /* NOLINT(bugprone-signal-handler,cert-sig30-c): programs do */
}

SCENARIO(interrupted)
{
	cl_command_queue queue;
	cl_event event;

	open_device();
	queue = new_queue(TIMED);
	assert_ok(prof_cl_track("work", fill(queue, NULL), 0));
	assert_ok(prof_fence());
	event = fill(queue, NULL);
	assert_cl(clFinish(queue));
	(void)signal(SIGALRM, exit_now);
	unlocks_left = strtol(scenario_argv[1], NULL, 10);
	prof_cl_track("work", event, 0);
	prof_fence();
	_exit(NEVER_INTERRUPTED);
}

TEST(the_process_exits_with_its_profile_and_says_if_a_command_may_be_missing)
{
	int losses = 0;

	require_pocl();
	for (int unlocks = 1;; unlocks++) {
		const struct run *run =
			run_scenario(interrupted, .env = {"PROF_OUTPUT=run.json"},
				     .args = {format("%d", unlocks)}, .timeout_s = 20);
		json_t *profile;

		if (run->status == NEVER_INTERRUPTED)
			break;
		assert_success(run);
		profile = load_profile("run.json");
		assert_in_range(count_of(totals(profile), "device_calls"), 1, 2);
		losses += find_problem(profile, "uncounted", "OpenCL") != NULL;
		assert_return_code(remove("run.json"), errno);
	}
	assert_true(losses > 0);
}
