/* SPDX-License-Identifier: MIT */
/* The command's usage, and what it makes of the files in a folder. */
#include <sys/stat.h>

#include "live/live.h"
#include "read/live/reader.h"
#include "report/terminal.h"
#include "services/live/layout.h"

#define HOSTILE "red\033[31m\n\xff"

/* Its argument is the name of its event, or begins with "idle" for none. */
SCENARIO(short_job)
{
	if (strncmp(scenario_argv[1], "idle", 4) == 0)
		_exit(prof_init(NULL, NULL));
	REPEAT (WARM)
		AROUND(scenario_argv[1], PROF_FLOPS(1));
	_exit(0);
}

/* Moves the file of a real job to live/NAME.live, and gives that path. */
static const char *add_file(const char *name)
{
	const char *path = format("live/%s.live", name);

	assert_quiet(run_scenario(short_job, .env = {"PROF_LIVE=new"}, .args = {name}));
	mkdir("live", 0700);
	assert_return_code(rename(only_file("new"), path), errno);
	return path;
}

static void release_header(void *header)
{
	munmap(header, 1 << 16);
}

static struct profi_live_prefix *header_of(const char *path)
{
	int fd = open(path, O_RDWR | O_CLOEXEC);
	void *header = mmap(NULL, 1 << 16, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	assert_true(header != MAP_FAILED);
	close(fd);
	return keep(header, release_header);
}

/* Gives the file the place in a job that a launcher would have given its process. */
static struct profi_live_root *add_rank(const char *name, uint32_t rank, uint32_t ranks,
					uint64_t start_s)
{
	struct profi_live_prefix *prefix = header_of(add_file(name));
	struct profi_live_root *root = (void *)((char *)prefix + prefix->root_offset);

	memset(root->run_id, 0xab, sizeof root->run_id);
	root->rank = rank;
	root->ranks = ranks;
	root->start_date_ns = start_s * 1000000000;
	return root;
}

/* The names of the events that a report finds, sorted. */
static const char *events_with(const char *options)
{
	assert_success(run_shell(PROF " report live -o live.json %s", options));
	return list_tree(load_profile("live.json"), "main");
}

static void assert_refused(const char *arguments, const char *message)
{
	const struct run *run = assert_status(run_shell(PROF " %s", arguments), 2);

	assert_string_equal(run->out, "");
	assert_occurs(run->err, "\n", 1);
	assert_contains(warnings(run), message);
	terminal_columns(run->err, "\n");
}

TEST(help_and_the_version_go_to_stdout)
{
	assert_string_equal(assert_success(run_shell(PROF " --version"))->out,
			    "prof " PROF_VERSION "\n");
	assert_contains(assert_success(run_shell(PROF " --help"))->out, "\n  report ");
	assert_contains(assert_success(run_shell(PROF " report --help"))->out, "--output");
	assert_contains(assert_success(run_shell(PROF " top x -h"))->out, "--interval");
	assert_refused("--help >/dev/full", "cannot write to stdout");
}

TEST(bad_usage_gets_one_line)
{
	assert_refused("", "no command");
	assert_refused("'" HOSTILE "'", "no command \"red\\x1b");
	assert_refused("--verbose", "no option \"--verbose\"");
	assert_refused("report", "no profile or live folder");
	assert_refused("top a b", "\"b\" is one folder too many");
	assert_refused("report a -o", "-o needs a value");
	assert_refused("report a -xo", "no option \"-x\"");
	assert_refused("report a -o a.png", "\"a.png\" is not stdout");
	assert_refused("top a --output=a.txt", "no option \"--output=a.txt\"");
	assert_refused("top a --interval=0", "\"0\" is not a number of seconds");
	assert_refused("top a --interval=nan", "\"nan\" is not a number of seconds");
}

TEST(a_folder_with_nothing_to_read_gets_one_line)
{
	assert_refused("report live", "live: No such file");
	mkdir("live", 0700);
	write_file("live/notes.txt", "");
	assert_refused("top live/notes.txt", "live/notes.txt: Not a directory");
	assert_refused("top live", "holds no live profile");
	write_file("live/a.live", "");
	assert_refused("report live -o out.json", "cannot read \"a.live\": ");
	assert_false(file_exists("out.json"));
}

TEST(each_output_gets_its_format_even_if_another_fails)
{
	const struct run *run;

	add_file("solve");
	run = assert_success(run_shell(PROF " report live"));
	assert_contains(run->out, "solve");
	assert_contains(run->out, "unfinished");
	assert_refused("report -o no/a.txt -o a.txt live -o a.json --output=a.csv -o a.folded",
		       "cannot write \"no/a.txt\": No such file");
	assert_contains(read_file("a.txt"), "unfinished");
	assert_int_equal(calls_in(load_profile("a.json"), "main", "solve"), WARM);
	assert_contains(read_file("a.csv"), ",solve,");
	assert_contains(read_file("a.folded"), "solve ");
}

TEST(the_command_records_nothing_whatever_is_set)
{
	add_file("solve");
	assert_quiet(run_shell("export PROF_OUTPUT=stderr,own.json PROF_LIVE=own PROF_TRACE=t.json "
			       "PROF_SAMPLE_HZ=100 PROF_CLOCK=sundial PROF_STRICT=1; " PROF
			       " report live -o a.json && " PROF " top live >a.txt"));
	assert_string_equal(list_folder("."), "a.json a.txt live new");
}

TEST(two_runs_in_a_folder_are_never_mixed)
{
	const struct run *run;
	const char *old_id;

	add_file("old");
	old_id = text_of(json_array_get(member(live_profile(), "runs"), 0), "id");
	add_file("new");
	run = assert_success(run_shell(PROF " report live"));
	assert_warnings(run, 2);
	assert_contains(line_with(run->err, old_id), "--run");
	assert_string_equal(events_with(""), "new");
	assert_string_equal(events_with(format("--run %.8s", old_id)), "old");
	assert_contains(assert_status(run_shell(PROF " top live --run=x"), 2)->err, "no run has");
	assert_contains(assert_status(run_shell(PROF " top live --run="), 2)->err, "more than one");
}

TEST(a_run_that_recorded_nothing_is_read_only_for_want_of_another)
{
	add_file("idle1");
	assert_contains(assert_success(run_shell(PROF " report live"))->out, "No events");
	add_file("solve");
	add_file("idle2");
	assert_string_equal(events_with(""), "solve");
	assert_contains(assert_success(run_shell(PROF " top live"))->out, "  solve\n");
	assert_occurs(run_shell(PROF " report live")->err, "nothing recorded", 2);
}

TEST(a_tool_that_a_rank_starts_does_not_replace_it)
{
	add_rank("a", 0, 3, 100);
	add_rank("b", 1, 3, 100);
	add_rank("idle_rank", 2, 3, 100);
	add_rank("idle_tool", 0, 3, 200);
	assert_string_equal(events_with(""), "a b");
	assert_int_equal(count_of(load_profile("live.json"), "ranks"), 3);
}

TEST(runs_with_one_id_are_told_apart_by_a_repeated_rank)
{
	add_rank("old0", 0, 3, 100);
	add_rank("old1", 1, 3, 101);
	add_rank("old2", 2, 3, 102);
	add_rank("oldchild", 0, 3, 190)->flags |= PROFI_LIVE_IS_FORKED;
	assert_string_equal(events_with(""), "old0 old1 old2 oldchild");
	add_rank("new1", 1, 2, 200);
	add_rank("new0", 0, 2, 201);
	add_rank("newchild", 1, 2, 202)->flags |= PROFI_LIVE_IS_FORKED;
	assert_string_equal(events_with(""), "new0 new1 newchild");
	assert_string_equal(events_with("--run abababababababababababab"),
			    "old0 old1 old2 oldchild");
	assert_string_equal(events_with("--run abababababababababababac"), "new0 new1 newchild");
	assert_string_equal(
		text_of(json_array_get(member(load_profile("live.json"), "runs"), 0), "id"),
		"abababababababababababac");
}

TEST(a_rank_may_be_a_whole_turn_ahead_of_another)
{
	add_rank("old0", 0, 2, 100);
	add_rank("new0", 0, 2, 110);
	add_rank("old1", 1, 2, 120);
	add_rank("new1", 1, 2, 130);
	assert_string_equal(events_with(""), "new0 new1");
}

TEST(a_program_that_began_just_before_the_one_that_got_the_rank_is_of_its_run)
{
	add_rank("beside", 0, 1, 99)->flags |= PROFI_LIVE_IS_FORKED;
	add_rank("first", 0, 1, 100);
	assert_string_equal(events_with(""), "beside first");
	add_rank("early", 0, 1, 199)->flags |= PROFI_LIVE_IS_FORKED;
	add_rank("second", 0, 1, 200);
	assert_string_equal(events_with(""), "early second");
}

TEST(dead_finished_and_missing_ranks_are_named)
{
	const char *top;

	add_rank("a", 1, 9, 100);
	add_rank("b", 2, 9, 100);
	add_rank("c", 4, 9, 100)->flags |= PROFI_LIVE_HAS_ENDED;
	add_rank("d", 5, 9, 100);
	top = top_text();
	assert_contains(top, "\nDead: ranks 1-2,5\nFinished: rank 4\nMissing: ranks 0,3,6-8\n");
	assert_contains(top, "\nranks 1-2,5, dead  no open event\n");
	assert_int_equal(problem_count(live_profile(), "rank_missing", NULL), 5);
	add_rank("e", UINT32_MAX - 1, UINT32_MAX, 100);
	assert_contains(top_text(), "Missing: ranks 0,3,6-4294967293\n");
}

TEST(each_bad_file_gets_one_line_and_the_others_are_read)
{
	static const char *const bad[] = {"cut",   "stub",   "empty", "foreign",
					  "newer", "folder", "fifo",  "dangling"};
	const struct run *run;
	json_t *profile;

	add_file("good");
	assert_return_code(truncate(add_file("cut"), 5000), errno);
	assert_return_code(truncate(add_file("stub"), 10), errno);
	write_file("live/empty.live", "");
	write_file("live/foreign.live", repeated('x', 100000));
	header_of(add_file("newer"))->version++;
	assert_quiet(
		run_shell("cd live; mkdir folder.live; mkfifo fifo.live; ln -s x dangling.live"));
	write_file("live/" HOSTILE ".live", "");

	run = assert_success(run_shell(PROF " report live -o live.json"));
	profile = load_profile("live.json");
	assert_tree(profile, "main", "good");
	assert_warnings(run, LENGTH(bad) + 1);
	terminal_columns(run->err, "\n");
	for (size_t i = 0; i < LENGTH(bad); i++) {
		assert_occurs(run->err, format("\"%s.live\": ", bad[i]), 1);
		assert_int_equal(problem_count(profile, "live_failed", format("%s.live", bad[i])),
				 1);
	}
	assert_contains(line_with(run->err, "newer.live"), "version");
	assert_contains(top_text(), "Unreadable files: 9\n");
}

TEST(a_file_that_lacks_its_end_is_not_taken_for_whole)
{
	const char *path = add_file("cut");
	const struct run *run;
	struct stat status;

	assert_return_code(stat(path, &status), errno);
	assert_return_code(truncate(path, status.st_size / 2), errno);
	run = run_shell(PROF " report live -o live.json");
	if (run->status)
		assert_contains(assert_status(run, 2)->err, "cut.live");
	else
		assert_non_null(find_problem(load_profile("live.json"), "live_failed", NULL));
}

TEST(a_rank_that_cannot_be_is_damage_and_the_report_reads_back)
{
	add_rank("a", UINT32_MAX, 0, 1);
	assert_success(run_shell(PROF " report live -o live.json && " PROF " report live.json"));
	assert_non_null(find_problem(load_profile("live.json"), "live_failed", NULL));
}

static void work(void)
{
	PAIR("worker");
}

SCENARIO(job_with_every_part)
{
	prof_set_metadata("key", "value");
	IN_STAGE("stage", REPEAT (WARM) AROUND("outer", AROUND("inner", PROF_FLOPS(1))));
	on_threads(1, work);
	PROF_STOP("stray");
	PROF_START("open");
	_exit(0);
}

/* Most of a file is zeros that nothing leads to, so the damage goes to words that are in use. */
static void damage(uint64_t *words, size_t count, unsigned *seed)
{
	size_t at, other = (size_t)rand_r(seed) % count;

	do
		at = (size_t)rand_r(seed) % count;
	while (!words[at]);
	while (!words[other])
		other = (other + 1) % count;
	switch (rand_r(seed) % 4) {
	case 0:
		words[at] ^= UINT64_C(1) << (rand_r(seed) % 64);
		break;
	case 1:
		words[at] = words[other];
		break;
	default:
		words[at] = rand_r(seed) % 2 ? UINT64_MAX : 0;
	}
}

/* A damaged count may be beyond jansson's integers. */
static void assert_valid_json(const char *path)
{
	json_t *value = json_load_file(path, JSON_DECODE_INT_AS_REAL, NULL);

	assert_non_null(value);
	json_decref(value);
}

static void assert_command_copes(const void *bytes, size_t size)
{
	FILE *file = fopen("damaged/a.live", "we");
	const struct run *run;

	assert_int_equal(fwrite(bytes, 1, size, file), size);
	fclose(file);
	run = run_shell(PROF " top damaged && " PROF " report damaged -o - -o a.json");
	if (run->status)
		assert_contains(assert_status(run, 2)->err, "a.live");
	else
		assert_valid_json("a.json");
	terminal_columns(run->out, "\n");
}

TEST(damaged_files_are_read_or_refused)
{
	const char *original;
	struct stat status;
	unsigned seed = 1;
	uint64_t *words;
	size_t size, fields_end;

	assert_success(run_scenario(job_with_every_part, .env = {LIVE}));
	original = read_file(only_file("live"));
	assert_return_code(stat(only_file("live"), &status), errno);
	size = (size_t)status.st_size;
	fields_end = header_of(only_file("live"))->root_offset;
	words = keep(malloc(size), free);
	mkdir("damaged", 0700);
	for (int i = 0; i < 2000; i++) {
		size_t skipped = i % 8 ? fields_end : 0;
		struct profi_live_process process;
		const char *why = NULL;

		memcpy(words, original, size);
		REPEAT (1 + i % 5)
			damage(words + skipped / 8, (size - skipped) / 8, &seed);
		if (profi_live_read_bytes(words, size, &process, &why) == 0)
			profi_live_process_free(&process);
		else
			assert_non_null(why);
		if (i % 100 == 4)
			assert_command_copes(words, size);
	}
}
