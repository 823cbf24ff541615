/* SPDX-License-Identifier: MIT */
#include "read/json/read.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "profile/by_rank.h"
#include "profile/programs.h"
#include "read/json/fields.h"

enum {
	VERSION = 1,
	ID_DIGITS = 24,
};

/* Whether an item was added to a table that had this many. */
static bool is_new(struct profi_json_reader *in, const void *item, const struct profi_table *table,
		   uint32_t before, const char *key)
{
	return profi_require_memory(in, item != NULL) &&
	       profi_require(in, table->count > before, key, "repeats that of another element");
}

static void read_each(struct profi_json_reader *in, const char *key,
		      void (*read_one)(struct profi_json_reader *, const json_t *))
{
	const json_t *array = profi_member_of_type(in, in->root, key, JSON_ARRAY);

	for (size_t i = 0; i < json_array_size(array); i++) {
		const json_t *object = json_array_get(array, i);

		if (!profi_require(in, json_is_object(object), key, "is not an array of objects"))
			return;
		in->array = key;
		in->position = i;
		read_one(in, object);
		in->array = NULL;
	}
}

static uint64_t date_ns(struct profi_json_reader *in, const json_t *object, const char *key)
{
	uint64_t us = profi_json_count(in, object, key);

	return profi_require(in, us <= UINT64_MAX / 1000, key, "is too large") ? us * 1000 : 0;
}

static void add_run(struct profi_json_reader *in, const json_t *object, const uint32_t id[3])
{
	uint32_t before = in->profile->runs.count;
	struct profi_run *run = profi_profile_run(in->profile, id);
	const json_t *series = profi_member_of_type(in, object, "series", JSON_OBJECT);

	if (!is_new(in, run, &in->profile->runs, before, "id"))
		return;
	profi_require(in, profi_member(object, "elapsed_s") != NULL, "elapsed_s", "is missing");
	run->ranks = profi_json_count(in, object, "ranks");
	run->threads = profi_json_count(in, object, "threads");
	run->elapsed_ns = profi_json_ns(in, object, "elapsed_s");
	run->paused_ns = profi_json_ns(in, object, "paused_s");
	run->overhead_ns = profi_json_ns(in, object, "overhead_s");
	run->job_ranks = profi_json_count(in, object, "job_ranks");
	run->start_date_ns = date_ns(in, object, "start_date_us");
	run->end_date_ns = date_ns(in, object, "end_date_us");
	run->pid = (uint32_t)profi_json_count(in, object, "pid");
	run->is_forked = json_is_true(profi_member(object, "forked"));
	if (series)
		profi_json_read_series(in, series, id);
}

static void read_run(struct profi_json_reader *in, const json_t *object)
{
	const char *text = profi_json_name(in, object, "id");
	uint32_t id[3];

	if (!profi_require(in,
			   strspn(text, "0123456789abcdefABCDEF") == ID_DIGITS && !text[ID_DIGITS],
			   "id", "is not 24 hexadecimal digits"))
		return;
	/* NOLINTNEXTLINE(cert-err34-c): the digits have been checked */
	(void)sscanf(text, "%8" SCNx32 "%8" SCNx32 "%8" SCNx32, &id[0], &id[1], &id[2]);
	add_run(in, object, id);
}

/* A profile that another tool made may list no runs. Its bytes then tell it from others. */
static void add_unlisted_run(struct profi_json_reader *in, const char *bytes, size_t size)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < size; i++)
		hash = profi_hash_mix(hash, (unsigned char)bytes[i]);
	add_run(in, in->root,
		(uint32_t[3]){(uint32_t)(hash >> 32), (uint32_t)hash, (uint32_t)size});
}

static void read_rank_range(struct profi_json_reader *in, const json_t *pair,
			    struct profi_program *program)
{
	uint64_t first = 0, last = 0;

	if (profi_require(in,
			  profi_json_as_count(json_array_get(pair, 0), &first) &&
				  profi_json_as_count(json_array_get(pair, 1), &last) &&
				  first <= last && last < PROFI_NONE,
			  "rank_ranges", "is not an array of first and last ranks"))
		profi_require_memory(
			in, profi_program_add_ranks(
				    program, (struct profi_rank_range){(uint32_t)first,
								       (uint32_t)last}) == 0);
}

static void read_program(struct profi_json_reader *in, const json_t *object)
{
	const json_t *ranges = profi_member_of_type(in, object, "rank_ranges", JSON_ARRAY);
	const char *name = profi_json_name(in, object, "name");
	const char *file =
		profi_member(object, "file") ? profi_json_name(in, object, "file") : name;
	uint32_t before = in->profile->programs.count;
	struct profi_program *program = profi_profile_program(
		in->profile, file, (uint32_t)profi_json_count(in, object, "fingerprint"));

	if (!is_new(in, program, &in->profile->programs, before, "name"))
		return;
	program->name = profi_strings_find(&in->profile->strings, name);
	PROFI_EACH_ITEM (const struct profi_program, other, in->profile->programs)
		profi_require(in, other == program || other->name != program->name, "name",
			      "repeats that of another element");
	profi_require(in, !strchr(name, '/') && !strchr(file, '/'), "name", "has a slash");
	for (size_t i = 0; i < json_array_size(ranges) && !in->has_failed; i++)
		read_rank_range(in, json_array_get(ranges, i), program);
}

static void read_metadata(struct profi_json_reader *in, const json_t *object)
{
	const char *key = profi_json_name(in, object, "key"),
		   *value = profi_json_name(in, object, "value");
	uint32_t rank = profi_json_rank(in, object, "rank");

	profi_require_memory(in, profi_profile_add_metadata(in->profile, key, value, rank) == 0);
}

static void list_counter(struct profi_json_reader *in, const char *name)
{
	profi_require_memory(in, profi_profile_list_counter(in->profile, name) == 0);
}

static void read_counter_names(struct profi_json_reader *in)
{
	const json_t *names = profi_member_of_type(in, in->root, "counters", JSON_ARRAY);

	for (size_t i = 0; i < json_array_size(names); i++) {
		const char *name = profi_json_as_text(json_array_get(names, i));

		if (profi_require(in, name != NULL, "counters", "is not an array of names"))
			list_counter(in, profi_json_counter_name(in, name));
	}
}

static void read_counters(struct profi_json_reader *in, const json_t *object,
			  const struct profi_row *row)
{
	const json_t *calls = profi_member_of_type(in, object, "counter_calls", JSON_OBJECT);
	json_t *counters = (json_t *)profi_member_of_type(in, object, "counters", JSON_OBJECT);
	uint64_t all_calls = profi_max(row->values[PROFI_CALLS].count, 1);
	struct profi_profile *profile = in->profile;

	for (void *at = json_object_iter(counters); at; at = json_object_iter_next(counters, at)) {
		const char *key = json_object_iter_key(at),
			   *name = profi_json_counter_name(in, key);
		struct profi_counter_sum sum = {profi_json_count(in, counters, key),
						profi_json_count(in, calls, key)};
		uint32_t before = profile->counters.count;
		int error;

		list_counter(in, name);
		if (!profi_member(counters, key))
			continue;
		profi_require(in, sum.calls <= all_calls, "counter_calls", "is more than calls");
		if (!sum.calls)
			sum.calls = all_calls;
		error = profi_profile_add_counter(profile, profi_text(profile, row->stage),
						  profi_text(profile, row->name), name, sum);
		profi_require_memory(in, !error);
		profi_require(in, profile->counters.count > before, "counters", "names one twice");
	}
}

/* NULL after any fault. */
static struct profi_row *add_row(struct profi_json_reader *in, enum profi_row_kind kind,
				 const char *stage, const char *name)
{
	uint32_t before = in->profile->rows.count;
	struct profi_row *row = profi_profile_row(in->profile, kind, stage, name);

	return is_new(in, row, &in->profile->rows, before, "name") ? row : NULL;
}

static void read_figures(struct profi_json_reader *in, const json_t *object, unsigned place,
			 struct profi_row *row)
{
	row->flags = profi_json_flags(in, object);
	profi_json_metrics(in, object, place, row->values, &row->flags);
	row->spread = profi_json_read_spread(in, object);
	if (in->profile->runs.count < 2 || !row->values[PROFI_RANKS].count)
		return;
	row->values[PROFI_RUNS_MEAN].count =
		profi_json_ns(in, object, profi_metrics[PROFI_MEAN_RANK].key);
	profi_row_seal_run(row);
}

static void read_stage(struct profi_json_reader *in, const json_t *object)
{
	const json_t *outside = profi_member_of_type(in, object, "outside", JSON_OBJECT);
	const char *name = profi_json_name(in, object, "name");
	struct profi_row *row = add_row(in, PROFI_ROW_STAGE, name, NULL);

	if (!row)
		return;
	read_figures(in, object, PROFI_IN_STAGE, row);
	row = add_row(in, PROFI_ROW_OUTSIDE, name, NULL);
	if (row)
		profi_json_metrics(in, outside, PROFI_IN_TOTALS, row->values, &row->flags);
}

/* Totals are made from the stages, so where none is listed, one must hold them. */
static void add_unlisted_stage(struct profi_json_reader *in)
{
	const json_t *totals = profi_member_of_type(in, in->root, "totals", JSON_OBJECT);
	struct profi_row *row = add_row(in, PROFI_ROW_STAGE, "main", NULL);

	if (row)
		profi_json_metrics(in, totals, PROFI_IN_TOTALS, row->values, &row->flags);
}

/* A stage that was renamed in only some places would otherwise read as two. */
const char *profi_json_stage(struct profi_json_reader *in, const json_t *object)
{
	const char *stage = profi_json_name(in, object, "stage");

	profi_require(in,
		      profi_profile_find_row(in->profile, PROFI_ROW_STAGE, stage, NULL) ||
			      !profi_member(in->root, "stages"),
		      "stage", "is not among the stages");
	return stage;
}

static void read_event(struct profi_json_reader *in, const json_t *object)
{
	const char *stage = profi_json_stage(in, object),
		   *name = profi_json_name(in, object, "name");
	struct profi_row *row = add_row(in, PROFI_ROW_EVENT, stage, name);

	if (!row)
		return;
	if (profi_member(object, "class"))
		row->class_name = profi_strings_find(&in->profile->strings,
						     profi_json_name(in, object, "class"));
	read_figures(in, object, PROFI_IN_EVENT, row);
	profi_json_histogram(in, object, "histogram", &row->durations_ns);
	row->course = profi_json_read_course(in, object);
	read_counters(in, object, row);
}

/* Gives its position among the paths, as the parent's is. */
static uint32_t read_path(struct profi_json_reader *in, const json_t *object, uint32_t parent)
{
	const char *stage = profi_json_stage(in, object),
		   *name = profi_json_name(in, object, "name");
	struct profi_table *paths = &in->profile->paths;
	uint32_t before = paths->count;
	struct profi_path *path = profi_profile_path(in->profile, stage, name, parent);

	if (!is_new(in, path, paths, before, "name"))
		return PROFI_NONE;
	profi_require(in,
		      parent == PROFI_NONE ||
			      ((struct profi_path *)paths->items)[parent].stage == path->stage,
		      "parent", "is in another stage");
	path->flags = profi_json_flags(in, object);
	profi_json_metrics(in, object, PROFI_IN_TREE, path->values, &path->flags);
	path->spread = profi_json_read_spread(in, object);
	path->samples = profi_json_read_samples(in, object);
	return before;
}

/* By position in the JSON. */
struct node {
	uint32_t path;
	uint32_t waiting_child;
	bool is_seen, is_read;
};

/* A parent may stand anywhere, so this climbs to what has been read, and reads on the way back. */
static void read_lineage(struct profi_json_reader *in, const json_t *tree, struct node *nodes,
			 uint32_t at)
{
	uint32_t child = PROFI_NONE, parent_path = PROFI_NONE;

	while (at != PROFI_NONE && !nodes[at].is_read) {
		const json_t *object = json_array_get(tree, at);
		uint64_t parent;

		in->position = at;
		parent = profi_json_count(in, object, "parent");
		if (!profi_require(in, !nodes[at].is_seen, "parent", "leads round in a circle") ||
		    !profi_require(in, parent < json_array_size(tree), "parent",
				   "is not in the tree"))
			return;
		nodes[at] = (struct node){.waiting_child = child, .is_seen = true};
		child = at;
		at = profi_member(object, "parent") ? (uint32_t)parent : PROFI_NONE;
	}
	if (at != PROFI_NONE)
		parent_path = nodes[at].path;
	for (at = child; at != PROFI_NONE && !in->has_failed; at = nodes[at].waiting_child) {
		in->position = at;
		parent_path = nodes[at].path = read_path(in, json_array_get(tree, at), parent_path);
		nodes[at].is_read = true;
	}
}

static void read_tree(struct profi_json_reader *in)
{
	const json_t *tree = profi_member_of_type(in, in->root, "tree", JSON_ARRAY);
	struct node *nodes = calloc(json_array_size(tree) + 1, sizeof *nodes);

	profi_require_memory(in, nodes != NULL);
	in->array = "tree";
	for (uint32_t i = 0; nodes && i < json_array_size(tree) && !in->has_failed; i++)
		read_lineage(in, tree, nodes, i);
	in->array = NULL;
	free(nodes);
}

static void read_peer(struct profi_json_reader *in, const json_t *object)
{
	uint32_t from = profi_json_rank(in, object, "from");
	uint32_t to = profi_member(object, "to") ? profi_json_rank(in, object, "to") : PROFI_NONE;
	uint64_t messages = profi_json_count(in, object, "messages");
	uint64_t bytes = profi_json_count(in, object, "bytes");

	profi_require_memory(in,
			     profi_profile_add_peer(in->profile, from, to, messages, bytes) == 0);
}

static void read_peak(struct profi_json_reader *in, const json_t *object)
{
	const char *name = profi_json_name(in, object, "name");
	uint64_t bytes = profi_json_count(in, object, "bytes");

	profi_require_memory(in, profi_profile_add_peak(in->profile, name, bytes) == 0);
}

static void read_problem(struct profi_json_reader *in, const json_t *object)
{
	const char *kind = profi_json_name(in, object, "kind"),
		   *name = profi_json_name(in, object, "name");
	const char *message =
		profi_member(object, "message") ? profi_json_name(in, object, "message") : "";
	uint64_t count = profi_json_count(in, object, "count");

	profi_require_memory(
		in, profi_profile_add_problem(in->profile, kind, name, message, count) == 0);
}

static bool read_header(struct profi_json_reader *in)
{
	const char *format = profi_json_as_text(profi_member(in->root, "format"));
	uint64_t version;

	if (format && strncmp(format, "prof-", strlen("prof-")) == 0) {
		in->why = profi_phrase_of("it is not a profile, but what prof %.20s wrote",
					  format + strlen("prof-"));
		return false;
	}
	if (!format || strcmp(format, "prof") != 0) {
		in->why =
			(struct profi_phrase){"it is not a profile: it lacks \"format\": \"prof\""};
		return false;
	}
	version = profi_json_count(in, in->root, "version");
	if (version > VERSION) {
		in->why = profi_phrase_of("its format version, %" PRIu64
					  ", is newer than %d; use a newer prof",
					  version, VERSION);
		return false;
	}
	profi_require(in, version == VERSION, "version", "is missing or 0");
	return profi_require(in, profi_member(in->root, "events") != NULL, "events", "is missing");
}

static bool read_profile(struct profi_json_reader *in, const char *bytes, size_t size)
{
	if (!read_header(in))
		return false;
	read_each(in, "runs", read_run);
	if (!profi_member(in->root, "runs"))
		add_unlisted_run(in, bytes, size);
	read_each(in, "programs", read_program);
	read_each(in, "metadata", read_metadata);
	read_counter_names(in);
	read_each(in, "stages", read_stage);
	if (!profi_member(in->root, "stages"))
		add_unlisted_stage(in);
	read_each(in, "events", read_event);
	read_tree(in);
	read_each(in, "hotspots", profi_json_read_hot_spot);
	read_each(in, "mpi_callers", profi_json_read_caller);
	read_each(in, "peers", read_peer);
	profi_json_histogram(in, in->root, "message_sizes", &in->profile->message_bytes);
	read_each(in, "peaks", read_peak);
	read_each(in, "problems", read_problem);
	in->profile->spread = profi_json_read_spread(in, in->root);
	/* The writer leaves that out for one process. */
	if (in->profile->runs.count <= 1 && profi_profile_summary(in->profile).ranks <= 1)
		profi_profile_find_work(in->profile);
	return !in->has_failed;
}

bool profi_read_json(struct profi_profile *profile, const char *bytes, size_t size,
		     struct profi_phrase *why)
{
	struct profi_json_pool pool = {0};
	struct profi_json_reader in = {.profile = profile};
	bool is_read;

	in.root = profi_json_parse(&pool, bytes, size, &in.why);
	is_read = in.root && read_profile(&in, bytes, size);
	profi_json_pool_free(&pool);
	if (!is_read) {
		*why = in.why;
		profi_profile_free(profile);
	}
	return is_read;
}
