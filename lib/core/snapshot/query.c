/* SPDX-License-Identifier: MIT */
#include "core/snapshot/query.h"

#include <errno.h>
#include <string.h>

#include "core/record/cost.h"
#include "core/record/visits.h"
#include "core/snapshot/retired.h"
#include "core/snapshot/sums.h"
#include "core/state/lookup.h"
#include "core/state/observer.h"
#include "core/state/problems.h"

static const struct profi_name *current_stage(void)
{
	const struct profi_log *log = profi_own_log();

	return log ? profi_stage_wanted(log) : PROFI_LOAD(profi_registry.main_stage);
}

static int pose(struct profi_question *question, enum profi_subject subject, prof_stage_t stage,
		prof_event_t event)
{
	*question = (struct profi_question){0};
	profi_drain(false);
	if (stage == PROF_STAGE_CURRENT)
		question->stage = current_stage();
	else if (stage != PROF_STAGE_ALL)
		question->stage = profi_resolve(&profi_registry.stages, stage, NULL, 0);
	if (stage != PROF_STAGE_ALL && !question->stage)
		return -EINVAL;
	if (subject != PROFI_ASK_STAGE)
		question->event = profi_resolve(&profi_registry.events, event, NULL, 0);
	return subject == PROFI_ASK_STAGE || question->event ? 0 : -EINVAL;
}

/* With the lock. The table needs freeing. */
static void look(struct profi_question *question, struct profi_table *walls)
{
	question->view = profi_view_now();
	question->view.walls = walls;
	question->view.row_level = question->stage ? PROFI_WALL_OF_ROW : PROFI_WALL_OF_EVENT;
}

static int add_thread(const struct profi_question *question, const struct profi_log *log,
		      struct profi_row *answer, struct profi_counter_sum *counters)
{
	struct profi_sum thread = {0};
	int error = profi_sum_log(question, log, &thread);

	if (question->event ? profi_row_is_used(&thread.row) : thread.has_stage)
		profi_row_seal_thread(&thread.row);
	if (!error)
		error = profi_row_merge(answer, &thread.row);
	for (unsigned counter = 0; counter < profi_registry.counter_count; counter++)
		profi_counter_add(&counters[counter], thread.counters[counter]);
	profi_row_free(&thread.row);
	return error;
}

/* The logs that the question is about in turn, and then NULL. */
static const struct profi_log *next_log(enum profi_subject subject,
					const struct profi_log *previous)
{
	if (subject == PROFI_ASK_EVENT_ON_THIS_THREAD)
		return previous ? NULL : profi_own_log();
	return previous ? previous->next : profi_registry.logs;
}

static int add_retired(const struct profi_question *question, struct profi_row *answer,
		       struct profi_counter_sum *counters)
{
	const struct profi_profile *past = profi_retired(!question->stage);
	const struct profi_row *row =
		profi_profile_find_row(past, question->event ? PROFI_ROW_EVENT : PROFI_ROW_STAGE,
				       question->stage ? question->stage->text : "",
				       question->event ? question->event->text : NULL);

	for (unsigned counter = 0; row && question->event && counter < profi_registry.counter_count;
	     counter++)
		counters[counter] = profi_row_counter(
			past, row,
			profi_strings_find(&past->strings, profi_registry.counter_names[counter]));
	return row ? profi_row_merge(answer, row) : 0;
}

static void seal(enum profi_subject subject, const struct profi_question *question,
		 struct profi_row *answer)
{
	union profi_value *values = answer->values;

	/* Work that others have done for a call counts once some call has finished. */
	if (!values[PROFI_THREADS].count) {
		memset(values, 0, sizeof answer->values);
		answer->flags &= ~PROFI_MAY_OVERLAP;
		return;
	}
	/* For these the longest thread is right: it is the only one, or the main one in any stage.
	 */
	if (!(answer->flags & PROFI_MAY_OVERLAP) &&
	    (subject == PROFI_ASK_EVENT_ON_THIS_THREAD || (!question->event && !question->stage))) {
		values[PROFI_OVERLAP_TIME] = values[PROFI_TIME];
		values[PROFI_OVERLAP_DOUBT].count = 0;
	}
	profi_row_seal_rank(answer, PROFI_LOAD(profi_registry.rank));
}

/* Fills a row, which the caller frees whatever the result, and the counters, which begin as 0. */
static int work_out(enum profi_subject subject, prof_stage_t stage, prof_event_t event,
		    struct profi_row *answer, struct profi_counter_sum *counters)
{
	struct profi_table walls = {0};
	struct profi_question question;
	int error = pose(&question, subject, stage, event);

	*answer = (struct profi_row){.kind = subject == PROFI_ASK_STAGE ? PROFI_ROW_STAGE
									: PROFI_ROW_EVENT};
	if (error)
		return error;
	profi_lock();
	look(&question, &walls);
	if (subject != PROFI_ASK_EVENT_ON_THIS_THREAD)
		error = add_retired(&question, answer, counters);
	for (const struct profi_log *log = NULL; !error && (log = next_log(subject, log));)
		error = add_thread(&question, log, answer, counters);
	for (unsigned counter = 0; counter < profi_registry.counter_count; counter++)
		if (counters[counter].calls &&
		    counters[counter].calls < answer->values[PROFI_CALLS].count)
			answer->flags |= PROF_INFO_ESTIMATED;
	if (question.event && question.event->misused)
		answer->flags |= PROF_INFO_MISUSED;
	profi_unlock();
	profi_table_free(&walls);
	seal(subject, &question, answer);
	return error;
}

static int ask(enum profi_subject subject, prof_stage_t stage, prof_event_t event,
	       struct profi_row *answer, struct profi_counter_sum *counters)
{
	struct profi_log *log = profi_own_log();
	uint64_t begun = log ? profi_rare_begin(log) : 0;
	int error = work_out(subject, stage, event, answer, counters);

	if (log)
		profi_rare_end(log, begun);
	return error;
}

int profi_query(enum profi_subject subject, prof_stage_t stage, prof_event_t event,
		struct profi_row *answer)
{
	struct profi_counter_sum counters[PROFI_MAX_COUNTERS] = {{0}};

	return ask(subject, stage, event, answer, counters);
}

static int read_count(const struct profi_row *row, const struct profi_counter_sum *counters,
		      const char *name, uint64_t *count)
{
	enum profi_metric_id id = profi_metric_of(name);

	for (unsigned counter = 0; counter < profi_registry.counter_count; counter++) {
		if (strcmp(name, profi_registry.counter_names[counter]) != 0)
			continue;
		*count = counters[counter].value;
		/* No calls count 0, but only for a counter that would have counted. */
		if (counters[counter].calls ||
		    (!row->values[PROFI_CALLS].count &&
		     !profi_problem_is_known(PROFI_COUNTER_UNAVAILABLE, name)))
			return 0;
		return -ENODATA;
	}
	if (id >= PROFI_STORED_METRICS || profi_metrics[id].unit != PROFI_UNIT_COUNT ||
	    !(profi_metrics[id].places & PROFI_IN_EVENT))
		return -ENOENT;
	*count = row->values[id].count;
	return id == PROFI_MEMORY_PEAK && !*count ? -ENODATA : 0;
}

int profi_query_count(prof_stage_t stage, prof_event_t event, const char *name, uint64_t *count)
{
	struct profi_counter_sum counters[PROFI_MAX_COUNTERS] = {{0}};
	struct profi_row answer;
	int error = ask(PROFI_ASK_EVENT, stage, event, &answer, counters);

	if (!error)
		error = read_count(&answer, counters, name, count);
	profi_row_free(&answer);
	return error;
}

const char *profi_query_stage_name(prof_stage_t stage)
{
	const struct profi_name *name = stage == PROF_STAGE_CURRENT
						? current_stage()
						: profi_names_at(&profi_registry.stages, stage);

	return name ? name->text : NULL;
}

int profi_query_zero_flops(prof_event_t event)
{
	struct profi_question question;
	int error = pose(&question, PROFI_ASK_EVENT, PROF_STAGE_CURRENT, event);

	if (error)
		return error;
	profi_lock();
	for (const struct profi_log *log = profi_registry.logs; log; log = log->next)
		profi_zero_flops_in(&question, log);
	profi_registry.edits++;
	profi_retired_zero_flops(question.stage->text, question.event->text);
	profi_unlock();
	return 0;
}
