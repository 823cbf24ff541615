/* SPDX-License-Identifier: MIT */
/* Telling apart the runs that share a live folder. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "read/live_folder.h"

enum {
	MOST_LISTED = 10,
	MOST_HEAD_START_NS = 1000000000,
};

/* Neighbours among the sorted processes. */
struct run {
	struct profi_live_process *processes;
	size_t count;
	uint64_t date_ns; /* the last start, forks aside unless there is nothing else */
	bool has_data;
};

struct profi_phrase profi_live_run_id(const struct profi_live_process *process)
{
	return profi_phrase_of("%08" PRIx32 "%08" PRIx32 "%08" PRIx32, process->run_id[0],
			       process->run_id[1], process->run_id[2]);
}

/* A shell or a tool that merely loaded prof has only the time of its one stage. */
static bool has_data(const struct profi_live_process *process)
{
	PROFI_EACH_ITEM (const struct profi_row, row, process->profile.rows)
		if (row->kind == PROFI_ROW_EVENT || row->values[PROFI_CALLS].count ||
		    profi_row_has_work(row))
			return true;
	return false;
}

static int compare_ids(const struct profi_live_process *a, const struct profi_live_process *b)
{
	return memcmp(a->run_id, b->run_id, sizeof a->run_id);
}

static int by_run_rank_and_age(const void *left, const void *right)
{
	const struct profi_live_process *a = left, *b = right;
	int order = compare_ids(a, b);

	if (!order)
		order = profi_compare(a->rank, b->rank);
	if (!order)
		order = profi_compare(b->start_date_ns, a->start_date_ns);
	return order ? order : profi_compare(b->is_forked, a->is_forked);
}

static int newest_with_data_first(const void *left, const void *right)
{
	const struct run *a = left, *b = right;
	int order = profi_compare(b->has_data, a->has_data);

	if (!order)
		order = profi_compare(b->date_ns, a->date_ns);
	return order ? order : compare_ids(a->processes, b->processes);
}

/* Gives the number of runs. */
static size_t group(const struct profi_live_processes *all, struct run *runs)
{
	size_t count = 0;

	qsort(all->items, all->count, sizeof *all->items, by_run_rank_and_age);
	for (size_t i = 0; i < all->count; i++) {
		struct profi_live_process *process = &all->items[i];
		struct run *run;

		if (i == 0 || compare_ids(process, process - 1))
			runs[count++] = (struct run){.processes = process};
		run = &runs[count - 1];
		run->count++;
		run->has_data |= has_data(process);
		if (!process->is_forked)
			run->date_ns = profi_max(run->date_ns, process->start_date_ns);
	}
	for (size_t i = 0; i < count; i++)
		if (!runs[i].date_ns)
			runs[i].date_ns = runs[i].processes->start_date_ns;
	qsort(runs, count, sizeof *runs, newest_with_data_first);
	return count;
}

static void describe(const struct run *run, const char *role, const struct profi_source *source)
{
	const char *command = profi_profile_find_metadata(&run->processes->profile, "command");
	time_t start = (time_t)(run->date_ns / 1000000000);
	struct tm local = {0};
	char date[32] = "";

	if (localtime_r(&start, &local))
		(void)strftime(date, sizeof date, "%F %T", &local);
	profi_remark(source, "%s %s, begun %s, %zu process%s%s: %s", role,
		     profi_live_run_id(run->processes).text, date, run->count,
		     run->count > 1 ? "es" : "", run->has_data ? "" : ", nothing recorded",
		     profi_show(command ? command : "?").text);
}

static void list_others(const struct run *runs, size_t count, const struct run *chosen,
			const struct profi_source *source)
{
	size_t listed = 0, others = count - (chosen != NULL);
	const struct profi_phrase role =
		profi_phrase_of("%s can choose", source->options->run_option);

	for (size_t i = 0; i < count && listed < MOST_LISTED; i++) {
		if (&runs[i] == chosen)
			continue;
		describe(&runs[i], role.text, source);
		listed++;
	}
	if (others > listed)
		profi_remark(source, "and %zu more", others - listed);
}

static const struct run *choose(const struct run *runs, size_t count,
				const struct profi_source *source)
{
	const char *prefix = source->options->run_prefix;
	const struct run *chosen = runs;
	size_t matches = 0;

	if (!prefix) {
		if (count > 1)
			describe(chosen,
				 chosen->has_data == runs[count - 1].has_data
					 ? "reading the newest run,"
					 : "reading the newest run with data,",
				 source);
		list_others(runs, count, chosen, source);
		return chosen;
	}
	for (size_t i = 0; i < count; i++) {
		if (strncasecmp(profi_live_run_id(runs[i].processes).text, prefix,
				strlen(prefix)) == 0) {
			chosen = &runs[i];
			matches++;
		}
	}
	if (matches == 1)
		return chosen;
	profi_remark(source, "%s run has an id that begins with \"%s\"",
		     matches ? "more than one" : "no", profi_show(prefix).text);
	list_others(runs, count, NULL, source);
	return NULL;
}

/* The processes of one rank in a run, the latest first. */
struct rank {
	struct profi_live_process *first, *end;
	uint32_t turns;
};

static bool begins_turn(const struct run *run, const struct profi_live_process *process)
{
	return !process->is_forked && has_data(process) == run->has_data;
}

/* Empty at the end of the run. */
static struct rank rank_at(const struct run *run, struct profi_live_process *first)
{
	struct rank rank = {first, first, 0};

	for (; rank.end < run->processes + run->count && rank.end->rank == first->rank; rank.end++)
		rank.turns += begins_turn(run, rank.end);
	return rank;
}

/* The rank's turn that began nearest to this date. */
static uint32_t turn_near(const struct run *run, struct rank rank, uint64_t date_ns)
{
	uint64_t least_ns = UINT64_MAX;
	uint32_t nearest = 0;

	for (const struct profi_live_process *each = rank.first; each < rank.end; each++) {
		uint64_t gap_ns = profi_max(each->start_date_ns, date_ns) -
				  profi_min(each->start_date_ns, date_ns);

		if (!begins_turn(run, each))
			continue;
		rank.turns--;
		if (gap_ns < least_ns) {
			least_ns = gap_ns;
			nearest = rank.turns;
		}
	}
	return nearest;
}

/*
 * Of programs that start together, the one that counts as the parent may have the later date. The
 * others then seem to be children of a turn that had ended.
 */
static const struct profi_live_process *parent_just_after(struct rank rank,
							  const struct profi_live_process *child)
{
	const struct profi_live_process *older = child, *newer = child;

	while (older < rank.end && older->is_forked)
		older++;
	while (newer > rank.first && newer->is_forked)
		newer--;
	if (newer->is_forked || newer->start_date_ns - child->start_date_ns > MOST_HEAD_START_NS)
		return NULL;
	return older == rank.end ||
			       older->start_date_ns +
					       profi_profile_summary(&older->profile).elapsed_ns <
				       child->start_date_ns
		       ? newer
		       : NULL;
}

/*
 * Runs within one launch have one id, which shows in a rank that occurs twice. Later turns count on
 * from that id. A rank that lacks some turn goes by the dates of one that has them all.
 */
static void number_turns(const struct run *run)
{
	struct rank rank, fullest = {0};

	for (rank = rank_at(run, run->processes); rank.first < rank.end;
	     rank = rank_at(run, rank.end))
		if (rank.turns > fullest.turns)
			fullest = rank;
	for (rank = rank_at(run, run->processes); rank.first < rank.end;
	     rank = rank_at(run, rank.end)) {
		uint32_t turn = 0;

		/* From the oldest on, so that children follow their parent. */
		for (struct profi_live_process *each = rank.end; each > rank.first;) {
			const struct profi_live_process *parent = --each;

			if (each->is_forked)
				parent = parent_just_after(rank, each);
			if (parent || each + 1 == rank.end)
				turn = turn_near(run, rank.turns == fullest.turns ? rank : fullest,
						 (parent ? parent : each)->start_date_ns);
			each->run_id[2] += turn;
		}
	}
}

/* A tool that a rank starts inherits the launcher's id and rank, but does not replace the rank. */
static bool hides_data(const struct run *run, const struct profi_live_process *process)
{
	const struct profi_live_process *end = run->processes + run->count;

	if (has_data(process))
		return false;
	for (const struct profi_live_process *older = process + 1;
	     older < end && older->rank == process->rank; older++)
		if (!older->is_forked && has_data(older))
			return true;
	return false;
}

/* Of each rank it keeps the latest process, and all children. Gives their number. */
static size_t keep_latest(struct profi_live_processes *all, const struct run *run)
{
	uint64_t closed_rank = UINT64_MAX;
	size_t kept = 0;

	for (size_t i = 0; i < all->count; i++) {
		struct profi_live_process *process = &all->items[i];
		bool is_of_run = process >= run->processes && process < run->processes + run->count;

		if (!is_of_run || (process->rank == closed_rank && !process->is_forked) ||
		    hides_data(run, process)) {
			profi_live_process_free(process);
			continue;
		}
		if (!process->is_forked)
			closed_rank = process->rank;
		all->items[kept++] = *process;
	}
	return kept;
}

bool profi_choose_run(struct profi_live_processes *processes, const struct profi_source *source)
{
	struct run *runs = calloc(processes->count, sizeof *runs);
	const struct run *chosen;
	bool is_chosen;

	for (size_t i = 0, count = runs ? group(processes, runs) : 0; i < count; i++)
		number_turns(&runs[i]);
	chosen = runs ? choose(runs, group(processes, runs), source) : NULL;
	is_chosen = chosen != NULL;
	if (!runs)
		profi_remark(source, "there is not enough memory");
	if (chosen) {
		processes->count = keep_latest(processes, chosen);
		if (processes->count < chosen->count)
			profi_remark(source,
				     "left out %zu of this run's files, as empty or replaced",
				     chosen->count - processes->count);
	}
	free(runs);
	return is_chosen;
}
