/* SPDX-License-Identifier: MIT */
/* A forked child has figures and files of its own, in its parent's run. */
#include "support/process.h"
#include "support/record.h"

#include <stdatomic.h>
#include <unistd.h>

static void work(void)
{
	REPEAT (WARM)
		AROUND("work", PROF_FLOPS(1));
}

static json_t *childs_profile(const struct run *run)
{
	return load_profile(format("run.%s.json", run->out));
}

static void assert_work(const json_t *profile, int rounds)
{
	assert_int_equal(calls_in(profile, "main", "work"), rounds * WARM);
	assert_real_equal(real_of(totals(profile), "flops"), rounds * WARM);
}

SCENARIO(both_work)
{
	work();
	on_threads(2, work);
	printf("%d", in_child(work));
	work();
}

TEST(the_child_starts_empty_and_writes_a_file_of_its_own)
{
	struct profiled result = run_profiled(both_work);
	json_t *child = childs_profile(result.run);

	assert_work(result.profile, 4);
	assert_work(child, 1);
	assert_int_equal(count_of(event_row(child, "main", "work"), "threads"), 1);
	assert_string_equal(metadata_of(child, "pid"), result.run->out);
	assert_string_equal(result.run->err, "");
}

TEST(a_path_that_holds_the_pid_gets_no_second_one)
{
	const struct run *run = run_scenario(both_work, .env = {"PROF_OUTPUT=run.%p.json"});

	assert_work(childs_profile(assert_success(run)), 1);
	assert_work(load_profile(format("run.%d.json", run->pid)), 4);
}

static void finalize_only(void)
{
	assert_calls("work", 0);
	assert_int_equal(prof_finalize(), 0);
}

SCENARIO(idle_child)
{
	work();
	IN_STAGE("stage", AROUND("open", in_child(finalize_only)));
	_exit(0);
}

TEST(a_child_that_records_nothing_writes_nothing)
{
	assert_quiet(run_scenario(idle_child, .env = {"PROF_OUTPUT=run.json,stderr"}));
	assert_string_equal(list_folder("."), "");
}

static void stop_inherited_events(void)
{
	work();
	PROF_STOP("outer");
	PROF_ATTR_END("key");
	PROF_STOP("outer");
	PROF_STAGE_POP();
	PAIR("outer");
}

SCENARIO(fork_inside_events)
{
	PROF_STOP("the parent's mistake");
	PROF_STAGE_PUSH("stage");
	PROF_START("never stopped in the child");
	PROF_START("outer");
	PROF_ATTR_BEGIN("key", "value");
	AROUND("outer", printf("%d", in_child(stop_inherited_events)));
	PROF_ATTR_END("key");
	PROF_STOP("outer");
	PROF_STOP("never stopped in the child");
}

TEST(the_child_may_stop_events_that_were_open_and_inherits_no_problem)
{
	struct profiled result = run_profiled(fork_inside_events);
	json_t *child = childs_profile(result.run);

	assert_warnings(result.run, 1);
	assert_problems(child, "");
	assert_tree(child, "stage", "work");
	assert_tree(child, "main", "outer");
	assert_int_equal(calls_in(result.profile, "stage", "outer"), 1);
}

static void work_in_a_stage(void)
{
	IN_STAGE("stage", work());
}

static void fork_and_print(void)
{
	work();
	printf("%d", in_child(work_in_a_stage));
}

SCENARIO(a_worker_forks)
{
	AROUND("open on the main thread", on_threads(1, fork_and_print));
}

TEST(any_thread_may_fork)
{
	json_t *child = childs_profile(run_profiled(a_worker_forks).run);

	assert_int_equal(length_of(child, "events"), 1);
	assert_int_equal(calls_in(child, "stage", "work"), WARM);
	assert_problems(child, "");
}

static void work_and_fork(void)
{
	work();
	work();
	printf("%d", in_child(work));
}

SCENARIO(three_generations)
{
	work();
	in_child(work_and_fork);
}

TEST(a_grandchild_has_a_file_of_its_own_too)
{
	assert_work(childs_profile(run_profiled(three_generations).run), 1);
	assert_occurs(list_folder("."), ".json", 3);
}

SCENARIO(fork_before_prof_starts)
{
	printf("%d", in_child(work));
	work();
	work();
}

TEST(a_fork_before_first_use_overwrites_nothing_either)
{
	struct profiled result = run_profiled(fork_before_prof_starts);

	assert_work(result.profile, 2);
	assert_work(childs_profile(result.run), 1);
}

static atomic_bool stopping;

static void take_locks(void)
{
	static atomic_uint serial;
	char name[32];

	while (!atomic_load(&stopping)) {
		snprintf(name, sizeof name, "name %u", atomic_fetch_add(&serial, 1) % 20000);
		PAIR(name);
		prof_stage(name);
		prof_set_metadata("last", name);
		/* A query allocates, and a sanitizer's malloc stays locked in the child. */
		if (!SANITIZED)
			info_of(name);
		reach_step(1);
	}
}

static void use_every_lock(void)
{
	work();
	PAIR("new in the child");
	assert_int_equal(prof_set_metadata("last", "child"), 0);
	assert_int_equal(prof_report("child.json"), 0);
	assert_calls("work", WARM);
	assert_calls("name 0", 0);
	_exit(0);
}

ISOLATED_TEST(a_fork_while_other_threads_hold_locks_does_not_hang)
{
	pthread_t first = start_thread(take_locks), second = start_thread(take_locks);

	await_step(1);
	REPEAT (50)
		in_child(use_every_lock);
	atomic_store(&stopping, true);
	join_thread(first);
	join_thread(second);
}

static void stay_in_the_callback(const struct prof_hook_info *info, void *arg)
{
	(void)info, (void)arg;
	reach_step(1);
	await_step(2);
}

static uint64_t subscription;

static void unsubscribe(void)
{
	assert_int_equal(prof_unsubscribe(subscription), 0);
	_exit(0);
}

ISOLATED_TEST(the_child_does_not_wait_for_a_callback_of_a_thread_it_lacks)
{
	struct prof_hooks hooks = {.size = sizeof hooks, .begin = stay_in_the_callback};
	pthread_t worker;

	assert_int_equal(prof_subscribe(&hooks, &subscription), 0);
	worker = start_thread(work);
	await_step(1);
	in_child(unsubscribe);
	reach_step(2);
	join_thread(worker);
}

static pthread_t pool_worker;

static void work_then_wait(void)
{
	work();
	reach_step(1);
	await_step(2);
	PAIR("first used while the fork is prepared");
}

static void join_pool(void)
{
	reach_step(2);
	join_thread(pool_worker);
}

/* Before prof is loaded, as a shared library would, so that its handler runs after prof's. */
static void register_pool(void)
{
	if (getenv("WITH_POOL"))
		pthread_atfork(join_pool, NULL, NULL);
}
__attribute__((section(".init_array.00100"), used)) static void (*early)(void) = register_pool;

ISOLATED_TEST(another_librarys_fork_handler_may_wait_for_a_thread_that_records, "WITH_POOL=1")
{
	pool_worker = start_thread(work_then_wait);
	await_step(1);
	in_child(work);
	assert_calls("first used while the fork is prepared", 1);
}

static void work_in_the_followed_stage(void)
{
	work();
	assert_int_equal(info_in("followed", "work").calls, WARM);
	_exit(0);
}

static void fork_from_worker(void)
{
	work();
	in_child(work_in_the_followed_stage);
}

ISOLATED_TEST(a_workers_child_stays_in_the_stage_that_it_followed)
{
	IN_STAGE("followed", on_threads(1, fork_from_worker));
}
