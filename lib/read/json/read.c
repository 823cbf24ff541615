/* SPDX-License-Identifier: MIT */
#include "read/json/read.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "read/json/fields.h"

enum {
	VERSION = 1,
	ID_DIGITS = 24,
	WORD_DIGITS = 8,
};

/* Whether an item was added to a table that had this many. */
static bool is_new(struct cli_reader *in, const void *item, const struct profi_table *table,
		   uint32_t before, const char *key)
{
	return cli_require_memory(in, item != NULL) &&
	       cli_require(in, table->count > before, key, "repeats that of another element");
}

static void read_each(struct cli_reader *in, const char *key,
		      void (*read_one)(struct cli_reader *, const json_t *))
{
	const json_t *array = cli_member_of_type(in, in->root, key, JSON_ARRAY);

	for (size_t i = 0; i < json_array_size(array); i++) {
		const json_t *object = json_array_get(array, i);

		if (!cli_require(in, json_is_object(object), key, "is not an array of objects"))
			return;
		in->array = key;
		in->position = i;
		read_one(in, object);
		in->array = NULL;
	}
}

static void add_run(struct cli_reader *in, const json_t *object, const uint32_t id[3])
{
	uint32_t before = in->profile->runs.count;
	struct profi_run *run = profi_profile_run(in->profile, id);
	const json_t *series = cli_member_of_type(in, object, "series", JSON_OBJECT);

	if (!is_new(in, run, &in->profile->runs, before, "id"))
		return;
	cli_require(in, cli_member(object, "elapsed_s") != NULL, "elapsed_s", "is missing");
	run->ranks = cli_count(in, object, "ranks");
	run->threads = cli_count(in, object, "threads");
	run->elapsed_ns = cli_ns(in, object, "elapsed_s");
	run->paused_ns = cli_ns(in, object, "paused_s");
	run->overhead_ns = cli_ns(in, object, "overhead_s");
	if (series)
		cli_read_series(in, series, id);
}

static void read_run(struct cli_reader *in, const json_t *object)
{
	const char *text = cli_name(in, object, "id");
	uint32_t id[3];

	if (!cli_require(in,
			 strspn(text, "0123456789abcdefABCDEF") == ID_DIGITS && !text[ID_DIGITS],
			 "id", "is not 24 hexadecimal digits"))
		return;
	for (size_t i = 0; i < 3; i++) {
		char word[WORD_DIGITS + 1] = "";

		memcpy(word, text + i * WORD_DIGITS, WORD_DIGITS);
		id[i] = (uint32_t)strtoul(word, NULL, 16);
	}
	add_run(in, object, id);
}

/* A profile that another tool made may list no runs. Its bytes then tell it from others. */
static void add_unlisted_run(struct cli_reader *in, const char *bytes, size_t size)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < size; i++)
		hash = profi_hash_mix(hash, (unsigned char)bytes[i]);
	add_run(in, in->root,
		(uint32_t[3]){(uint32_t)(hash >> 32), (uint32_t)hash, (uint32_t)size});
}

static void read_metadata(struct cli_reader *in, const json_t *object)
{
	const char *key = cli_name(in, object, "key"), *value = cli_name(in, object, "value");
	uint32_t rank = cli_rank(in, object, "rank");

	cli_require_memory(in, profi_profile_add_metadata(in->profile, key, value, rank) == 0);
}

static void list_counter(struct cli_reader *in, const char *name)
{
	cli_require_memory(in, profi_profile_list_counter(in->profile, name) == 0);
}

static void read_counter_names(struct cli_reader *in)
{
	const json_t *names = cli_member_of_type(in, in->root, "counters", JSON_ARRAY);

	for (size_t i = 0; i < json_array_size(names); i++) {
		const char *name = cli_json_text(json_array_get(names, i));

		if (cli_require(in, name != NULL, "counters", "is not an array of names"))
			list_counter(in, cli_counter_name(in, name));
	}
}

static void read_counters(struct cli_reader *in, const json_t *object, const struct profi_row *row)
{
	const json_t *calls = cli_member_of_type(in, object, "counter_calls", JSON_OBJECT);
	json_t *counters = (json_t *)cli_member_of_type(in, object, "counters", JSON_OBJECT);
	uint64_t all_calls = profi_max(row->values[PROFI_CALLS].count, 1);
	struct profi_profile *profile = in->profile;

	for (void *at = json_object_iter(counters); at; at = json_object_iter_next(counters, at)) {
		const char *key = json_object_iter_key(at), *name = cli_counter_name(in, key);
		struct profi_counter_sum sum = {cli_count(in, counters, key),
						cli_count(in, calls, key)};
		uint32_t before = profile->counters.count;
		int error;

		list_counter(in, name);
		if (!cli_member(counters, key))
			continue;
		cli_require(in, sum.calls <= all_calls, "counter_calls", "is more than calls");
		if (!sum.calls)
			sum.calls = all_calls;
		error = profi_profile_add_counter(profile, profi_text(profile, row->stage),
						  profi_text(profile, row->name), name, sum);
		cli_require_memory(in, !error);
		cli_require(in, profile->counters.count > before, "counters", "names one twice");
	}
}

/* NULL after any fault. */
static struct profi_row *add_row(struct cli_reader *in, enum profi_row_kind kind, const char *stage,
				 const char *name)
{
	uint32_t before = in->profile->rows.count;
	struct profi_row *row = profi_profile_row(in->profile, kind, stage, name);

	return is_new(in, row, &in->profile->rows, before, "name") ? row : NULL;
}

static void read_figures(struct cli_reader *in, const json_t *object, unsigned place,
			 struct profi_row *row)
{
	row->flags = cli_flags(in, object);
	cli_metrics(in, object, place, row->values);
	if (in->profile->runs.count < 2 || !row->values[PROFI_RANKS].count)
		return;
	row->values[PROFI_RUNS_MEAN].count = cli_ns(in, object, profi_metrics[PROFI_MEAN_RANK].key);
	profi_row_seal_run(row);
}

static void read_stage(struct cli_reader *in, const json_t *object)
{
	const json_t *outside = cli_member_of_type(in, object, "outside", JSON_OBJECT);
	const char *name = cli_name(in, object, "name");
	struct profi_row *row = add_row(in, PROFI_ROW_STAGE, name, NULL);

	if (!row)
		return;
	read_figures(in, object, PROFI_IN_STAGE, row);
	row = add_row(in, PROFI_ROW_OUTSIDE, name, NULL);
	if (row)
		cli_metrics(in, outside, PROFI_IN_TOTALS, row->values);
}

/* Totals are made from the stages, so where none is listed, one must hold them. */
static void add_unlisted_stage(struct cli_reader *in)
{
	const json_t *totals = cli_member_of_type(in, in->root, "totals", JSON_OBJECT);
	struct profi_row *row = add_row(in, PROFI_ROW_STAGE, "main", NULL);

	if (row)
		cli_metrics(in, totals, PROFI_IN_TOTALS, row->values);
}

/* A stage that was renamed in only some places would otherwise read as two. */
static const char *stage_of(struct cli_reader *in, const json_t *object)
{
	const char *stage = cli_name(in, object, "stage");

	cli_require(in,
		    profi_profile_find_row(in->profile, PROFI_ROW_STAGE, stage, NULL) ||
			    !cli_member(in->root, "stages"),
		    "stage", "is not among the stages");
	return stage;
}

static void read_event(struct cli_reader *in, const json_t *object)
{
	const char *stage = stage_of(in, object), *name = cli_name(in, object, "name");
	struct profi_row *row = add_row(in, PROFI_ROW_EVENT, stage, name);

	if (!row)
		return;
	if (cli_member(object, "class"))
		row->class_name =
			profi_strings_find(&in->profile->strings, cli_name(in, object, "class"));
	read_figures(in, object, PROFI_IN_EVENT, row);
	cli_histogram(in, object, "histogram", &row->durations_ns);
	read_counters(in, object, row);
}

/* Gives its position among the paths, as the parent's is. */
static uint32_t read_path(struct cli_reader *in, const json_t *object, uint32_t parent)
{
	const char *stage = stage_of(in, object), *name = cli_name(in, object, "name");
	struct profi_table *paths = &in->profile->paths;
	uint32_t before = paths->count;
	struct profi_path *path = profi_profile_path(in->profile, stage, name, parent);

	if (!is_new(in, path, paths, before, "name"))
		return PROFI_NONE;
	cli_require(in,
		    parent == PROFI_NONE ||
			    ((struct profi_path *)paths->items)[parent].stage == path->stage,
		    "parent", "is in another stage");
	path->flags = cli_flags(in, object);
	cli_metrics(in, object, PROFI_IN_TREE, path->values);
	return before;
}

/* By position in the JSON. */
struct node {
	uint32_t path;
	uint32_t waiting_child;
	bool is_seen, is_read;
};

/* A parent may stand anywhere, so this climbs to what has been read, and reads on the way back. */
static void read_lineage(struct cli_reader *in, const json_t *tree, struct node *nodes, uint32_t at)
{
	uint32_t child = PROFI_NONE, parent_path = PROFI_NONE;

	while (at != PROFI_NONE && !nodes[at].is_read) {
		const json_t *object = json_array_get(tree, at);
		uint64_t parent;

		in->position = at;
		parent = cli_count(in, object, "parent");
		if (!cli_require(in, !nodes[at].is_seen, "parent", "leads round in a circle") ||
		    !cli_require(in, parent < json_array_size(tree), "parent",
				 "is not in the tree"))
			return;
		nodes[at] = (struct node){.waiting_child = child, .is_seen = true};
		child = at;
		at = cli_member(object, "parent") ? (uint32_t)parent : PROFI_NONE;
	}
	if (at != PROFI_NONE)
		parent_path = nodes[at].path;
	for (at = child; at != PROFI_NONE && !in->has_failed; at = nodes[at].waiting_child) {
		in->position = at;
		parent_path = nodes[at].path = read_path(in, json_array_get(tree, at), parent_path);
		nodes[at].is_read = true;
	}
}

static void read_tree(struct cli_reader *in)
{
	const json_t *tree = cli_member_of_type(in, in->root, "tree", JSON_ARRAY);
	struct node *nodes = calloc(json_array_size(tree) + 1, sizeof *nodes);

	cli_require_memory(in, nodes != NULL);
	in->array = "tree";
	for (uint32_t i = 0; nodes && i < json_array_size(tree) && !in->has_failed; i++)
		read_lineage(in, tree, nodes, i);
	in->array = NULL;
	free(nodes);
}

static void read_peer(struct cli_reader *in, const json_t *object)
{
	uint32_t from = cli_rank(in, object, "from");
	uint32_t to = cli_member(object, "to") ? cli_rank(in, object, "to") : PROFI_NONE;
	uint64_t messages = cli_count(in, object, "messages");
	uint64_t bytes = cli_count(in, object, "bytes");

	cli_require_memory(in, profi_profile_add_peer(in->profile, from, to, messages, bytes) == 0);
}

static void read_peak(struct cli_reader *in, const json_t *object)
{
	const char *name = cli_name(in, object, "name");
	uint64_t bytes = cli_count(in, object, "bytes");

	cli_require_memory(in, profi_profile_add_peak(in->profile, name, bytes) == 0);
}

static void read_problem(struct cli_reader *in, const json_t *object)
{
	const char *kind = cli_name(in, object, "kind"), *name = cli_name(in, object, "name");
	const char *message = cli_member(object, "message") ? cli_name(in, object, "message") : "";
	uint64_t count = cli_count(in, object, "count");

	cli_require_memory(in,
			   profi_profile_add_problem(in->profile, kind, name, message, count) == 0);
}

static bool read_header(struct cli_reader *in)
{
	const char *format = cli_json_text(cli_member(in->root, "format"));
	uint64_t version;

	if (!format || strcmp(format, "prof") != 0) {
		in->why = (struct cli_text){"it is not a profile: it lacks \"format\": \"prof\""};
		return false;
	}
	version = cli_count(in, in->root, "version");
	if (version > VERSION) {
		(void)snprintf(in->why.text, sizeof in->why.text,
			       "its format version, %" PRIu64
			       ", is newer than %d; use a newer prof",
			       version, VERSION);
		return false;
	}
	cli_require(in, version == VERSION, "version", "is missing or 0");
	return cli_require(in, cli_member(in->root, "events") != NULL, "events", "is missing");
}

static bool read_profile(struct cli_reader *in, const char *bytes, size_t size)
{
	if (!read_header(in))
		return false;
	read_each(in, "runs", read_run);
	if (!cli_member(in->root, "runs"))
		add_unlisted_run(in, bytes, size);
	read_each(in, "metadata", read_metadata);
	read_counter_names(in);
	read_each(in, "stages", read_stage);
	if (!cli_member(in->root, "stages"))
		add_unlisted_stage(in);
	read_each(in, "events", read_event);
	read_tree(in);
	read_each(in, "peers", read_peer);
	cli_histogram(in, in->root, "message_sizes", &in->profile->message_bytes);
	read_each(in, "peaks", read_peak);
	read_each(in, "problems", read_problem);
	return !in->has_failed;
}

bool cli_read_json(struct profi_profile *profile, const char *bytes, size_t size,
		   struct cli_text *why)
{
	json_t *root = cli_document_parse(bytes, size, why);
	struct cli_reader in = {.profile = profile, .root = root};
	bool is_read;

	if (!root)
		return false;
	is_read = read_profile(&in, bytes, size);
	json_decref(root);
	if (!is_read) {
		*why = in.why;
		profi_profile_free(profile);
	}
	return is_read;
}
