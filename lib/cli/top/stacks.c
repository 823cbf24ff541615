/* SPDX-License-Identifier: MIT */
/* Where threads are, in prof top. Equal stacks share a line, and the rarest come first. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "cli/top/view.h"

enum {
	HEADING_LINES = 2,
	WIDEST_LABEL = 28, /* a wider one does not push the other lines aside */
	MOST_WAITS = 16,
	LONG_WAIT_NS = 1000000000,
};

struct member {
	const struct profi_live_process *process;
	const struct profi_live_thread *thread;
	const char *awaited; /* empty unless the wait is long, as lines would else never settle */
};

/* Neighbours among the sorted members. */
struct group {
	const struct member *members;
	size_t count;
};

static int compare_places(const struct member *a, const struct member *b)
{
	int order = profi_compare(a->process->state, b->process->state);

	if (!order)
		order = profi_compare(a->process->is_forked, b->process->is_forked);
	if (!order)
		order = profi_compare(a->thread->depth, b->thread->depth);
	for (uint32_t i = 0; !order && i < a->thread->depth; i++)
		order = strcmp(a->thread->frames[i].name, b->thread->frames[i].name);
	return order ? order : strcmp(a->thread->stage, b->thread->stage);
}

static int compare_owners(const struct member *a, const struct member *b)
{
	int order = profi_compare(a->process->rank, b->process->rank);

	if (!order)
		order = profi_compare(a->process->pid, b->process->pid);
	return order ? order : profi_compare(a->thread->number, b->thread->number);
}

static int compare_waits(const struct member *a, const struct member *b)
{
	int order = compare_places(a, b);

	return order ? order : strcmp(a->awaited, b->awaited);
}

static int by_wait_and_owner(const void *a, const void *b)
{
	int order = compare_waits(a, b);

	return order ? order : compare_owners(a, b);
}

static int by_place_and_owner(const void *a, const void *b)
{
	int order = compare_places(a, b);

	return order ? order : compare_owners(a, b);
}

/* Idle workers are common and say little; an idle main thread may be the one that is awaited. */
static bool is_idle(const struct group *group)
{
	for (size_t i = 0; i < group->count; i++)
		if (group->members[i].thread->depth || group->members[i].thread->number == 0)
			return false;
	return true;
}

static int rarest_first(const void *left, const void *right)
{
	const struct group *a = left, *b = right;
	int order = profi_compare(is_idle(a), is_idle(b));

	if (!order)
		order = profi_compare(a->count, b->count);
	return order ? order : compare_owners(a->members, b->members);
}

static struct profi_phrase threads_of(const struct group *group)
{
	struct profi_ranges numbers = {0};
	bool is_one_process = true, all_are_main = true;

	for (size_t i = 0; i < group->count; i++) {
		const struct member *member = &group->members[i];

		is_one_process &= member->process == group->members->process;
		all_are_main &= member->thread->number == 0;
		profi_ranges_add(&numbers, member->thread->number, member->thread->number);
	}
	if (all_are_main)
		return (struct profi_phrase){""};
	if (is_one_process)
		return profi_ranges_text(&numbers, "thread");
	return profi_phrase_of("%zu threads", group->count);
}

static void add_part(struct profi_phrase *label, const char *part)
{
	if (*part)
		*label = profi_phrase_of("%s%s%s", label->text, *label->text ? ", " : "", part);
}

static struct profi_phrase label_of(const struct group *group, bool has_ranks)
{
	const struct profi_live_process *first = group->members->process;
	struct profi_ranges ranks = {0}, pids = {0};
	struct profi_phrase label = {""};

	for (size_t i = 0; i < group->count; i++) {
		const struct profi_live_process *process = group->members[i].process;

		profi_ranges_add(&ranks, process->rank, process->rank);
		profi_ranges_add(&pids, process->pid, process->pid);
	}
	if (has_ranks)
		add_part(&label, profi_ranges_text(&ranks, "rank").text);
	if (first->is_forked)
		add_part(&label,
			 ranks.count > 1 ? "forked" : profi_ranges_text(&pids, "fork").text);
	add_part(&label, threads_of(group).text);
	if (!*label.text)
		add_part(&label, "thread 0");
	if (first->state == PROFI_LIVE_DIED)
		add_part(&label, "dead");
	return label;
}

static void print_frame(FILE *out, const struct group *group, uint32_t level)
{
	uint64_t least_ns = UINT64_MAX, most_ns = 0;
	const char *awaited =
		level + 1 == group->members->thread->depth ? group->members->awaited : "";
	bool is_lower_bound = false;
	struct profi_figure least, most;

	for (size_t i = 0; i < group->count; i++) {
		least_ns = profi_min(least_ns, group->members[i].thread->frames[level].open_ns);
		most_ns = profi_max(most_ns, group->members[i].thread->frames[level].open_ns);
		is_lower_bound |= group->members[i].process->is_lower_bound;
		if (strcmp(awaited, group->members[i].awaited) != 0)
			awaited = "";
	}
	least = profi_figure_time((double)least_ns);
	most = profi_figure_time((double)most_ns);
	fprintf(out, "%s (%s%s", group->members->thread->frames[level].name,
		is_lower_bound ? "at least " : "", least.text);
	if (strcmp(least.text, most.text) != 0)
		fprintf(out, " to %s", most.text);
	fprintf(out, "%s%s)", *awaited ? ": " : "", awaited);
}

/* To be freed; NULL without memory. */
static char *stack_of(const struct group *group)
{
	const struct profi_live_thread *thread = group->members->thread;
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return NULL;
	if (!thread->depth)
		fputs("no open event", out);
	for (uint32_t level = thread->depth; level-- > 0;) {
		print_frame(out, group, level);
		fputs(level ? " < " : "", out);
	}
	if (strcmp(thread->stage, "main") != 0)
		fprintf(out, " [%s]", thread->stage);
	(void)fclose(out);
	return text;
}

static enum cli_style style_of(const struct group *group, size_t largest)
{
	if (group->members->process->state == PROFI_LIVE_DIED)
		return CLI_ALARMING;
	return !is_idle(group) && 2 * group->count <= largest ? CLI_NOTABLE : CLI_PLAIN;
}

static void show_groups(struct cli_screen *screen, const struct group *groups, size_t count,
			size_t shown, bool has_ranks)
{
	size_t width = 0, largest = 0;

	for (size_t i = 0; i < count; i++) {
		if (i < shown)
			width = profi_max(width, strlen(label_of(&groups[i], has_ranks).text));
		if (!is_idle(&groups[i]))
			largest = profi_max(largest, groups[i].count);
	}
	cli_empty_line(screen);
	cli_line(screen, CLI_HEADING, "", "Open events, innermost first");
	for (size_t i = 0; i < shown; i++) {
		const struct profi_phrase head =
			profi_phrase_of("%-*s  ", (int)profi_min(width, WIDEST_LABEL),
					label_of(&groups[i], has_ranks).text);
		char *stack = stack_of(&groups[i]);

		cli_line(screen, style_of(&groups[i], largest), head.text, "%s",
			 stack ? stack : "(out of memory)");
		free(stack);
	}
	if (shown < count)
		cli_line(screen, CLI_PLAIN, "", "and %zu more", count - shown);
}

static struct member member_of(const struct profi_live_process *process,
			       const struct profi_live_thread *thread)
{
	bool is_long = thread->depth && thread->frames[thread->depth - 1].open_ns >= LONG_WAIT_NS;

	return (struct member){process, thread, is_long ? thread->awaited : ""};
}

/* Gives their number, and only counts them if members is NULL. */
static size_t list_members(const struct profi_live_processes *processes, struct member *members)
{
	size_t count = 0;

	for (size_t i = 0; i < processes->count; i++) {
		const struct profi_live_process *process = &processes->items[i];

		if (process->state == PROFI_LIVE_ENDED)
			continue;
		for (uint32_t j = 0; j < process->thread_count; j++, count++)
			if (members)
				members[count] = member_of(process, &process->threads[j]);
	}
	return count;
}

static size_t form_groups(struct member *members, size_t member_count, bool by_wait,
			  struct group *groups)
{
	size_t count = 0;

	qsort(members, member_count, sizeof *members,
	      by_wait ? by_wait_and_owner : by_place_and_owner);
	for (size_t i = 0; i < member_count; i++) {
		if (i == 0 ||
		    (by_wait ? compare_waits : compare_places)(&members[i - 1], &members[i]))
			groups[count++] = (struct group){&members[i], 0};
		groups[count - 1].count++;
	}
	qsort(groups, count, sizeof *groups, rarest_first);
	return count;
}

void cli_show_stacks(struct cli_screen *screen, const struct profi_live_job *job, size_t lines)
{
	size_t threads = list_members(&job->processes, NULL);
	struct member *members = calloc(threads + 1, sizeof *members);
	struct group *groups = calloc(threads + 1, sizeof *groups);

	if (!members || !groups) {
		cli_line(screen, CLI_ALARMING, "",
			 "There is not enough memory to list the threads.");
	} else if (threads && lines > HEADING_LINES) {
		size_t count =
			form_groups(members, list_members(&job->processes, members), true, groups);

		/* Many neighbours' ranks would crowd out the one that is somewhere else. */
		if (count > profi_min(lines - HEADING_LINES, MOST_WAITS))
			count = form_groups(members, threads, false, groups);
		show_groups(screen, groups, count, cli_fitting(count, lines - HEADING_LINES),
			    profi_live_job_has_ranks(job));
	}
	free(members);
	free(groups);
}
