/* SPDX-License-Identifier: MIT */
#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/profiles.h"

static mode_t mode_of(const char *path)
{
	struct stat status;

	assert_int_equal(lstat(path, &status), 0);
	return status.st_mode;
}

static void assert_refused(const char *path, int error)
{
	assert_int_equal(profi_report_check_path(path), error);
	assert_int_equal(profi_report_to_path(solver_profile(1), path), error);
}

TEST(the_extension_picks_the_format_in_either_case)
{
	for (size_t i = 0; i < LENGTH(report_paths); i++) {
		assert_non_null(profi_format_of(report_paths[i] + 1));
		assert_contains(PROFI_FORMAT_LIST, report_paths[i] + 1);
	}
	assert_ptr_equal(profi_format_of("a.csv/RUN.JSON"), profi_format_of(".json"));
	assert_null(profi_format_of("a.json/run"));
	assert_null(profi_format_of("json"));
}

TEST(a_path_that_cannot_work_is_known_beforehand)
{
	assert_int_equal(mkdir("folder.json", 0777), 0);
	assert_int_equal(symlink("loop.json", "loop.json"), 0);
	write_file("file", "");
	assert_refused("run.xml", -EINVAL);
	assert_refused("missing/run.json", -ENOENT);
	assert_refused("file/run.json", -ENOTDIR);
	assert_refused("folder.json", -EISDIR);
	assert_refused("loop.json", -ELOOP);
	assert_refused(format("%s.json", repeated('a', 300)), -ENAMETOOLONG);
	assert_refused(format("%s.json", repeated('a', 5000)), -ENAMETOOLONG);
	assert_int_equal(profi_report_check_path("good.json"), 0);
	assert_string_equal(list_folder("."), "file folder.json loop.json");
}

TEST(a_file_may_have_the_longest_name)
{
	assert_contains(report_as(solver_profile(1), format("%s.csv", repeated('a', 251))), "spmv");
}

ISOLATED_TEST(what_is_read_only_is_left_alone)
{
	bool root = geteuid() == 0;

	write_file("kept.json", "old");
	assert_int_equal(chmod("kept.json", 0444), 0);
	assert_int_equal(mkdir("locked", 0555), 0);
	assert_int_equal(chmod(".", 0777), 0);
	assert_int_equal(root ? seteuid(65534) : 0, 0);
	assert_refused("locked/run.json", -EACCES);
	assert_refused("kept.json", -EACCES);
	assert_int_equal(root ? seteuid(0) : 0, 0);
	assert_string_equal(read_file("kept.json"), "old");
}

TEST(a_replaced_file_keeps_its_mode)
{
	write_file("r.json", "old");
	assert_int_equal(chmod("r.json", 0600), 0);
	parse_profile(report_as(solver_profile(1), "r.json"));
	assert_int_equal(mode_of("r.json") & 0777, 0600);
	assert_string_equal(list_folder("."), "r.json");
}

ISOLATED_TEST(a_failed_write_leaves_the_good_file_and_nothing_else)
{
	struct rlimit limit;
	struct rlimit tight;

	assert_int_equal(mkdir("out", 0777), 0);
	write_file("out/r.json", "old");
	assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
	tight = (struct rlimit){100, limit.rlim_max};
	assert_int_equal(setrlimit(RLIMIT_FSIZE, &tight), 0);
	assert_int_equal(profi_report_to_path(solver_profile(1), "out/r.json"), -EFBIG);
	assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
	assert_string_equal(read_file("out/r.json"), "old");
	assert_string_equal(list_folder("out"), "r.json");
}

TEST(links_are_followed_even_to_a_file_that_is_not_there)
{
	assert_int_equal(mkdir("out", 0777), 0);
	assert_int_equal(symlink("out/next", "r.json"), 0);
	assert_int_equal(symlink("real", "out/next"), 0);
	for (uint64_t threads = 1; threads <= 2; threads++) {
		report_as(solver_profile(threads), "r.json");
		assert_int_equal(count_of(load_profile("out/real"), "threads"), threads);
	}
	assert_true(S_ISLNK(mode_of("r.json")));
	assert_true(S_ISLNK(mode_of("out/next")));
	assert_string_equal(list_folder("out"), "next real");
}

TEST(a_fifo_is_written_directly_and_never_waited_for)
{
	char *text = repeated('\0', 8192);
	int reader;

	assert_int_equal(mkfifo("r.json", 0666), 0);
	assert_int_equal(profi_report_check_path("r.json"), 0);
	assert_int_equal(profi_report_to_path(solver_profile(1), "r.json"), -ENXIO);
	reader = open("r.json", O_RDONLY | O_NONBLOCK);
	assert_int_equal(profi_report_to_path(solver_profile(1), "r.json"), 0);
	assert_true(read(reader, text, 8192) > 0);
	assert_int_equal(calls_in(parse_profile(text), "solve", "cg"), 1);
	close(reader);
	assert_true(S_ISFIFO(mode_of("r.json")));
}

TEST(every_format_reports_a_full_disk)
{
	int full = open("/dev/full", O_WRONLY);

	for (size_t i = 0; i < LENGTH(report_paths); i++)
		assert_int_equal(profi_report_to_fd(solver_profile(1),
						    profi_format_of(report_paths[i]), full),
				 -ENOSPC);
	close(full);
}

ISOLATED_TEST(the_file_behind_stdout_keeps_what_the_program_prints)
{
	int fd = open("log.folded", O_WRONLY | O_CREAT, 0666);
	const char *report = report_as(solver_profile(1), "r.folded");

	assert_int_equal(dup2(fd, STDOUT_FILENO), STDOUT_FILENO);
	assert_int_equal(write(STDOUT_FILENO, "before\n", 7), 7);
	assert_int_equal(profi_report_to_path(solver_profile(1), "log.folded"), 0);
	assert_int_equal(write(STDOUT_FILENO, "after\n", 6), 6);
	assert_string_equal(read_file("log.folded"), format("before\n%safter\n", report));
}

ISOLATED_TEST(a_closed_stream_is_never_the_descriptor_that_is_written)
{
	struct rlimit limit;
	struct rlimit only_streams;

	assert_int_equal(mkdir("out", 0777), 0);
	assert_int_equal(getrlimit(RLIMIT_NOFILE, &limit), 0);
	only_streams = (struct rlimit){3, limit.rlim_max};
	close(STDOUT_FILENO);
	assert_int_equal(setrlimit(RLIMIT_NOFILE, &only_streams), 0);
	assert_int_equal(profi_report_to_path(solver_profile(1), "out/r.json"), -EMFILE);
	assert_int_equal(setrlimit(RLIMIT_NOFILE, &limit), 0);
	assert_string_equal(list_folder("out"), "");
	assert_int_equal(profi_report_to_path(solver_profile(1), "out/r.json"), 0);
	assert_int_equal(fcntl(STDOUT_FILENO, F_GETFD), -1);
}

static void *write_often(void *profile)
{
	for (int i = 0; i < 50; i++) {
		if (profi_report_to_path(profile, "r.json"))
			return NULL;
	}
	return profile;
}

TEST(threads_may_write_one_path_at_once)
{
	pthread_t threads[4];

	for (size_t i = 0; i < LENGTH(threads); i++)
		assert_int_equal(
			pthread_create(&threads[i], NULL, write_often, solver_profile(i + 1)), 0);
	for (size_t i = 0; i < LENGTH(threads); i++) {
		void *result;

		assert_int_equal(pthread_join(threads[i], &result), 0);
		assert_non_null(result);
	}
	assert_in_range(count_of(load_profile("r.json"), "threads"), 1, 4);
	assert_string_equal(list_folder("."), "r.json");
}
