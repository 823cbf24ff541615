/* SPDX-License-Identifier: MIT */
/* prof top: what a job is doing now. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/units.h"
#include "cli/cli.h"
#include "cli/top/terminal.h"
#include "cli/top/view.h"

enum {
	EVENTS_WHEN_PRINTED_ONCE = 20,
	SHORT_ID_DIGITS = 8,
};

struct reading {
	struct profi_live_job job;
	uint64_t when_ns;
};

struct view {
	const char *folder;
	struct profi_read_options options;
	struct reading latest, earlier;
	bool is_stale;
};

static bool is_running(const struct profi_live_job *job)
{
	for (size_t i = 0; i < job->processes.count; i++)
		if (job->processes.items[i].state == PROFI_LIVE_RUNNING)
			return true;
	return false;
}

static void show_state(struct cli_screen *screen, const struct profi_live_job *job,
		       enum profi_live_state state, const char *word)
{
	enum cli_style style = state == PROFI_LIVE_DIED ? CLI_ALARMING : CLI_PLAIN;
	const struct profi_live_process *found = NULL;
	struct profi_ranges ranks = {0};

	for (size_t i = 0; i < job->processes.count; i++) {
		const struct profi_live_process *process = &job->processes.items[i];

		if (process->state == state && !process->is_forked) {
			found = process;
			profi_ranges_add(&ranks, found->rank, found->rank);
		}
	}
	if (found && profi_live_job_has_ranks(job))
		cli_line(screen, style, "", "%s: %s", word, profi_ranges_text(&ranks, "rank").text);
	else if (found)
		cli_line(screen, style, "", "%s: process %lu", word, (unsigned long)found->pid);
}

static void show_header(struct cli_screen *screen, const struct view *view)
{
	const struct profi_live_job *job = &view->latest.job;
	const char *command = profi_profile_find_metadata(&job->profile, "command");

	cli_line(screen, CLI_HEADING, "", "Run %.*s after %s: %s", SHORT_ID_DIGITS,
		 profi_live_run_id(job->processes.items).text,
		 profi_figure_time((double)profi_profile_summary(&job->profile).elapsed_ns).text,
		 command ? command : "?");
	if (view->is_stale)
		cli_line(screen, CLI_ALARMING, "",
			 "The folder can no longer be read; this is its last state.");
	show_state(screen, job, PROFI_LIVE_RUNNING, "Running");
	show_state(screen, job, PROFI_LIVE_DIED, "Dead");
	show_state(screen, job, PROFI_LIVE_ENDED, "Finished");
	if (job->missing_ranks.count)
		cli_line(screen, CLI_ALARMING, "", "Missing: %s",
			 profi_ranges_text(&job->missing_ranks, "rank").text);
	if (job->unreadable_files)
		cli_line(screen, CLI_ALARMING, "", "Unreadable files: %zu", job->unreadable_files);
}

/* Figures can be subtracted only within one run, and while it has not been reset. */
static struct cli_span span_of(const struct view *view)
{
	const struct profi_live_job *now = &view->latest.job, *then = &view->earlier.job;
	uint64_t elapsed_ns = profi_profile_summary(&now->profile).elapsed_ns;

	if (!then->processes.count || !is_running(now) ||
	    memcmp(now->processes.items->run_id, then->processes.items->run_id,
		   sizeof now->processes.items->run_id) != 0 ||
	    elapsed_ns < profi_profile_summary(&then->profile).elapsed_ns)
		return (struct cli_span){NULL, elapsed_ns};
	return (struct cli_span){&then->profile, view->latest.when_ns - view->earlier.when_ns};
}

static int print_once(const struct view *view)
{
	struct cli_screen screen = {.columns = SIZE_MAX, .lines = SIZE_MAX};

	show_header(&screen, view);
	cli_show_stacks(&screen, &view->latest.job, SIZE_MAX);
	cli_show_events(&screen, &view->latest.job.profile, span_of(view),
			EVENTS_WHEN_PRINTED_ONCE + 1);
	return cli_finish_stdout();
}

/* The stacks leave the events up to half of the screen, and the events take what is left. */
static void draw(const struct view *view)
{
	const struct profi_live_job *job = &view->latest.job;
	struct cli_screen screen = {.is_terminal = true, .has_colour = cli_stdout_has_colour()};
	size_t wanted = CLI_EVENTS_HEADING_LINES + cli_count_events(&job->profile), left;

	cli_terminal_size(&screen.columns, &screen.lines);
	show_header(&screen, view);
	left = screen.lines - screen.used_lines;
	if (left / 2 > CLI_EVENTS_HEADING_LINES)
		left -= profi_min(wanted, left / 2);
	cli_show_stacks(&screen, job, left);
	left = screen.lines - screen.used_lines;
	if (left > CLI_EVENTS_HEADING_LINES)
		cli_show_events(&screen, &job->profile, span_of(view),
				left - CLI_EVENTS_HEADING_LINES);
	/* From the next line, as the cursor may still be on the last column of a full one. */
	if (screen.used_lines < screen.lines)
		fputs("\n\033[J", stdout);
	(void)fflush(stdout);
}

static bool refresh(struct view *view)
{
	struct reading reading = {.when_ns = profi_monotonic_ns()};

	view->is_stale = !profi_live_job_read(&reading.job,
					      &(struct profi_source){view->folder, &view->options});
	if (view->is_stale)
		return false;
	profi_live_job_free(&view->earlier.job);
	view->earlier = view->latest;
	view->latest = reading;
	return true;
}

/* A line on stderr would spoil the screen, whose header tells of the same troubles. */
static void keep_quiet(const char *format, ...)
{
	(void)format;
}

static int watch(struct view *view, uint64_t interval_ns)
{
	static char whole_frame[1 << 16];
	uint64_t deadline_ns = profi_monotonic_ns() + interval_ns;
	enum cli_wakening why = CLI_REDRAW;

	(void)setvbuf(stdout, whole_frame, _IOFBF, sizeof whole_frame);
	view->options.complain = keep_quiet;
	cli_terminal_take();
	while (why != CLI_QUIT && !ferror(stdout)) {
		draw(view);
		why = cli_terminal_wait(deadline_ns);
		if (why == CLI_TIME_IS_UP) {
			refresh(view);
			deadline_ns = profi_monotonic_ns() + interval_ns;
		}
	}
	cli_terminal_give_back();
	return cli_finish_stdout();
}

static uint64_t interval_ns_of(const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if (*end || !(seconds >= 0.01 && seconds <= 3600))
		cli_misused(&cli_top, "\"%s\" is not a number of seconds from 0.01 to 3600",
			    profi_show(text).text);
	return (uint64_t)(seconds * 1e9);
}

static int run(int argc, char **argv)
{
	uint64_t interval_ns = 1000000000;
	struct view view = {.options = cli_read_defaults};
	int letter, status;

	while ((letter = cli_next_option(&cli_top, argc, argv)) >= 0) {
		if (letter == 'i')
			interval_ns = interval_ns_of(optarg);
		else
			view.options.run_prefix = optarg;
	}
	view.folder = cli_only_operand(&cli_top, argc, argv, "folder");
	if (!refresh(&view))
		return CLI_FAILED;
	status = cli_stdout_is_screen() ? watch(&view, interval_ns) : print_once(&view);
	profi_live_job_free(&view.latest.job);
	profi_live_job_free(&view.earlier.job);
	return status;
}

static const struct option options[] = {
	{"interval", required_argument, NULL, 'i'},
	{"run", required_argument, NULL, 'r'},
	{"help", no_argument, NULL, 'h'},
	{0},
};

const struct cli_command cli_top = {
	.name = "top",
	.synopsis = "FOLDER [--interval SECONDS] [--run ID]",
	.summary = "show where each rank and thread is, and the hottest events",
	.help = "Shows where each rank and thread of a job is, and its hottest events.\n"
		"On a terminal it refreshes until you press q; elsewhere it prints once.\n\n"
		"  --interval SECONDS   the time between refreshes [1]\n" CLI_RUN_HELP,
	.short_options = ":h",
	.options = options,
	.run = run,
};
