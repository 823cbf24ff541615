/* SPDX-License-Identifier: MIT */
#include "core/snapshot/query.h"

#include <errno.h>
#include <string.h>

#include "core/record/cost.h"
#include "core/record/visits.h"
#include "core/snapshot/read_log.h"
#include "core/snapshot/retired.h"
#include "core/state/lookup.h"
#include "core/state/observer.h"
#include "core/state/problems.h"

struct question {
	enum profi_subject subject;
	const struct profi_name *stage; /* NULL for all */
	const struct profi_name *event; /* NULL for a stage */
	struct profi_view view;
};

static const struct profi_name *current_stage(void)
{
	const struct profi_log *log = profi_own_log();

	return log ? profi_stage_wanted(log) : PROFI_LOAD(profi_registry.main_stage);
}

static int pose(struct question *question, enum profi_subject subject, prof_stage_t stage,
		prof_event_t event)
{
	*question = (struct question){.subject = subject};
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

/* The first node, from this one on, that the question is about. */
static struct profi_node *matching(const struct question *question, struct profi_node *node)
{
	while (node && question->stage && profi_stage_of(node->head.stage)->name != question->stage)
		node = node->same_event;
	return node;
}

static struct profi_node *first_node(const struct question *question, const struct profi_log *log)
{
	if ((uint32_t)question->event->id >= log->slot_count)
		return NULL;
	return matching(question, PROFI_LOAD(log->slots[question->event->id].nodes));
}

static bool read_stages(const struct question *question, const struct profi_log *log,
			struct profi_row *thread)
{
	bool used = false;

	for (const struct profi_stage_log *stage = PROFI_LOAD(log->newest_stage); stage;
	     stage = stage->older) {
		struct profi_row total = {0}, outside = {0};

		if ((!question->stage || stage->name == question->stage) &&
		    profi_read_stage(log, stage, &question->view, &total, &outside)) {
			profi_row_merge(thread, &total);
			used = true;
		}
	}
	return used;
}

static int add_thread(const struct question *question, const struct profi_log *log,
		      struct profi_row *answer)
{
	struct profi_row thread = {0};
	int error = 0;

	if (question->event)
		for (const struct profi_node *node = first_node(question, log); node && !error;
		     node = matching(question, node->same_event))
			error = profi_read_node(log, node, &question->view, NULL, &thread, NULL);
	if (question->event ? profi_row_is_used(&thread) : read_stages(question, log, &thread))
		profi_row_seal_thread(&thread);
	if (!error)
		error = profi_row_merge(answer, &thread);
	profi_row_free(&thread);
	return error;
}

static const struct profi_row *retired_row(const struct question *question, bool unstaged)
{
	return profi_profile_find_row(profi_retired(unstaged),
				      question->event ? PROFI_ROW_EVENT : PROFI_ROW_STAGE,
				      unstaged ? "" : question->stage->text,
				      question->event ? question->event->text : NULL);
}

/* The logs that the question is about in turn, and then NULL. */
static const struct profi_log *next_log(const struct question *question,
					const struct profi_log *previous)
{
	if (question->subject == PROFI_ASK_EVENT_ON_THIS_THREAD)
		return previous ? NULL : profi_own_log();
	return previous ? previous->next : profi_registry.logs;
}

static struct profi_counter_sum sum_counter(const struct question *question,
					    const struct profi_row *retired, unsigned counter)
{
	const struct profi_profile *past = profi_retired(!question->stage);
	struct profi_counter_sum sum = {0};

	if (retired)
		sum = profi_row_counter(
			past, retired,
			profi_strings_find(&past->strings, profi_registry.counter_names[counter]));
	for (const struct profi_log *log = NULL; (log = next_log(question, log));) {
		for (const struct profi_node *node = first_node(question, log); node;
		     node = matching(question, node->same_event)) {
			struct profi_counter_sum part =
				profi_counter_of(&question->view, log, node, counter, false);

			sum.value += part.value;
			sum.calls += part.calls;
		}
	}
	return sum;
}

static void seal(const struct question *question, struct profi_row *answer)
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
	    (question->subject == PROFI_ASK_EVENT_ON_THIS_THREAD ||
	     (!question->event && !question->stage))) {
		values[PROFI_OVERLAP_TIME] = values[PROFI_TIME];
		values[PROFI_OVERLAP_DOUBT].count = 0;
	}
	profi_row_seal_rank(answer, PROFI_LOAD(profi_registry.rank));
}

/* Fills a row, which the caller frees whatever the result, and the counters unless they are NULL.
 */
static int work_out(enum profi_subject subject, prof_stage_t stage, prof_event_t event,
		    struct profi_row *answer, struct profi_counter_sum *counters)
{
	const struct profi_row *retired;
	struct profi_table walls = {0};
	struct question question;
	int error = pose(&question, subject, stage, event);

	*answer = (struct profi_row){.kind = subject == PROFI_ASK_STAGE ? PROFI_ROW_STAGE
									: PROFI_ROW_EVENT};
	if (error)
		return error;
	profi_lock();
	question.view = profi_view_now();
	question.view.walls = &walls;
	question.view.row_level = question.stage ? PROFI_WALL_OF_ROW : PROFI_WALL_OF_EVENT;
	retired = subject == PROFI_ASK_EVENT_ON_THIS_THREAD
			  ? NULL
			  : retired_row(&question, !question.stage);
	if (retired)
		error = profi_row_merge(answer, retired);
	for (const struct profi_log *log = NULL; !error && (log = next_log(&question, log));)
		error = add_thread(&question, log, answer);
	for (unsigned counter = 0; question.event && counter < profi_registry.counter_count;
	     counter++) {
		struct profi_counter_sum sum = sum_counter(&question, retired, counter);

		if (sum.calls && sum.calls < answer->values[PROFI_CALLS].count)
			answer->flags |= PROF_INFO_ESTIMATED;
		if (counters)
			counters[counter] = sum;
	}
	if (question.event && question.event->misused)
		answer->flags |= PROF_INFO_MISUSED;
	profi_unlock();
	profi_table_free(&walls);
	seal(&question, answer);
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
	return ask(subject, stage, event, answer, NULL);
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

static void zero_node(struct profi_node *node)
{
	struct profi_device_sums *device = PROFI_LOAD(node->device);

	PROF_IMPL_STORE(node->zeroings_asked, node->zeroings_asked + 1);
	if (device)
		device->flops = 0;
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
	struct question question;
	int error = pose(&question, PROFI_ASK_EVENT, PROF_STAGE_CURRENT, event);

	if (error)
		return error;
	profi_lock();
	for (const struct profi_log *log = profi_registry.logs; log; log = log->next)
		for (struct profi_node *node = first_node(&question, log); node;
		     node = matching(&question, node->same_event))
			zero_node(node);
	profi_registry.edits++;
	profi_retired_zero_flops(question.stage->text, question.event->text);
	profi_unlock();
	return 0;
}
