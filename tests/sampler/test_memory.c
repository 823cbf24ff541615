/* SPDX-License-Identifier: MIT */
/* PROF_MEMORY: the growth and the peak of resident memory that events are charged with. */
#include <fcntl.h>
#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sampler/block.h"
#include "support/platform.h"
#include "support/process.h"
#include "support/record.h"

enum {
	DESCRIPTORS = 1024
};

/* In blocks. */
#define assert_growth(name, blocks) \
	assert_int_equal(lround(info_of(name).memory_growth_bytes / BLOCK), blocks)
#define assert_peak(name, blocks)                                                              \
	assert_int_equal(                                                                      \
		lround((info_of(name).memory_peak_bytes - info_of("idle").memory_peak_bytes) / \
		       BLOCK),                                                                 \
		blocks)

ISOLATED_TEST(events_show_their_growth_and_their_peak, "PROF_MEMORY=1")
{
	void *block;

	PAIR("idle");
	AROUND("passing", block = take_block(); munmap(take_block(), BLOCK); munmap(block, BLOCK));
	AROUND("outer", AROUND("take", block = take_block()); AROUND("give", munmap(block, BLOCK)));
	PAIR("after");
	assert_growth("passing", 0);
	assert_peak("passing", 2);
	assert_growth("take", 1);
	assert_growth("give", -1);
	assert_growth("outer", 0);
	assert_peak("outer", 1);
	assert_peak("after", 0);
	assert_real_equal(real_of(event_row(profile_now(), "main", "give"), "memory_growth_bytes"),
			  info_of("give").memory_growth_bytes);
	assert_int_equal(prof_report("r.txt,r.csv"), 0);
	assert_contains(read_file("r.txt"), "memory growth  memory peak\n");
	assert_contains(read_file("r.txt"), " -3");
	assert_contains(read_file("r.csv"), format(",%.0f,%.0f,", info_of("give").memory_peak_bytes,
						   info_of("give").memory_growth_bytes));
}

ISOLATED_TEST(a_call_that_is_open_at_a_reset_grows_from_there, "PROF_MEMORY=1")
{
	AROUND("open", take_block(); prof_reset(); take_block());
	assert_growth("open", 1);
}

static void pass_a_block(void)
{
	munmap(take_block(), BLOCK);
}

static void pass_two_blocks(void)
{
	void *block = take_block();

	pass_a_block();
	munmap(block, BLOCK);
}

static void check_figures(void)
{
	void *block;

	REPEAT (WARM)
		PAIR("idle");
	AROUND("passing", pass_a_block());
	AROUND("on another thread", join_thread(start_thread(pass_two_blocks)));
	PAIR("after");
	AROUND("take", block = take_block());
	AROUND("give", munmap(block, BLOCK));
	assert_true(info_of("idle").memory_peak_bytes < 3.0 * BLOCK || SANITIZED || emulator());
	assert_peak("passing", 1);
	assert_peak("on another thread", 2);
	assert_growth("on another thread", 0);
	assert_peak("after", 0);
	assert_growth("take", 1);
	assert_growth("give", -1);
}

SCENARIO(checks_figures)
{
	check_figures();
}

/* getrusage goes on giving this program's peak to the next. */
ISOLATED_TEST(the_peak_of_the_program_before_exec_hides_nothing, "PROF_MEMORY=1")
{
	REPEAT (4)
		take_block();
	exec_scenario(checks_figures);
}

ISOLATED_TEST(the_child_of_a_fork_reads_its_own_memory, "PROF_MEMORY=1")
{
	AROUND("parent", pass_two_blocks());
	in_child(check_figures);
}

static void *outlive_main_thread(void *main_thread)
{
	/* A join returns before it lets go of the memory, and ThreadSanitizer cannot take one. */
	if (emulator())
		pthread_join(*(pthread_t *)main_thread, NULL);
	while (access("/proc/self/exe", F_OK) == 0 && !emulator())
		usleep(1000);
	check_figures();
	exit(0);
}

ISOLATED_TEST(memory_is_read_after_the_main_thread_has_ended, "PROF_MEMORY=1")
{
	static pthread_t main_thread;
	pthread_t thread;

	PAIR("before");
	main_thread = pthread_self();
	assert_int_equal(pthread_create(&thread, NULL, outlive_main_thread, &main_thread), 0);
	pthread_exit(NULL);
}

static void close_descriptors(void)
{
	for (int fd = STDERR_FILENO + 1; fd < DESCRIPTORS; fd++)
		close(fd);
}

static int descriptor_of_prof(void)
{
	int fd = DESCRIPTORS - 1;

	while (fd > STDERR_FILENO && fcntl(fd, F_GETFD) < 0)
		fd--;
	assert_true(fd > STDERR_FILENO);
	return fd;
}

static int taken;

static void check_taken(void)
{
	assert_int_equal(lseek(taken, 0, SEEK_CUR), 0);
}

ISOLATED_TEST(a_program_may_close_descriptors_and_take_their_numbers, "PROF_MEMORY=1")
{
	PAIR("before");
	AROUND("closing", close_descriptors(); pass_a_block());
	taken = descriptor_of_prof();
	write_file("numbers", "900000 800000 700000 600000 0 500000 0\n");
	assert_int_equal(dup2(open("numbers", O_RDONLY), taken), taken);
	in_child(check_taken);
	AROUND("take", take_block());
	check_taken();
	assert_growth("closing", 0);
	assert_growth("take", 1);
	assert_true(info_of("take").memory_peak_bytes <
		    info_of("before").memory_peak_bytes + 2.0 * BLOCK);
}

SCENARIO(no_descriptor_left)
{
	struct rlimit before, none;

	PAIR("read");
	close_descriptors();
	assert_int_equal(getrlimit(RLIMIT_NOFILE, &before), 0);
	none = (struct rlimit){0, before.rlim_max};
	assert_int_equal(setrlimit(RLIMIT_NOFILE, &none), 0);
	errno = EDOM;
	PAIR("unread");
	assert_int_equal(errno, EDOM);
	assert_int_equal(setrlimit(RLIMIT_NOFILE, &before), 0);
}

TEST(memory_that_cannot_be_read_is_a_problem_and_not_0)
{
	json_t *profile = run_profiled(no_descriptor_left, .env = {"PROF_MEMORY=1"}).profile;

	assert_problems(profile, "unsampled:memory=1");
	assert_non_null(json_object_get(event_row(profile, "main", "read"), "memory_growth_bytes"));
	assert_null(json_object_get(event_row(profile, "main", "unread"), "memory_growth_bytes"));
}
