/* SPDX-License-Identifier: MIT */
#include "read/live/gather.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include "profile/pack.h"
#include "read/live/version_1.h"

enum {
	ATTEMPTS = 64,
	WORD = sizeof(uint64_t),
	BUDGET_PER_BYTE = 8,
};

#define GET(record, field) PROFI_IMAGE_GET(rebuilt->image, record, PROFI_AT_##field)
#define ROOT(field) GET(rebuilt->image->root, root_##field)

/* The items of a list, each of which costs some of the budget, so that a circle ends. */
#define FOR_EACH(item, kind, head, link)                                                         \
	for (const char *(item) = profi_image_record(rebuilt->image, PROFI_RECORD_##kind, head); \
	     (item) && profi_rebuilt_take(rebuilt, 4 * WORD);                                    \
	     (item) = profi_image_record(rebuilt->image, PROFI_RECORD_##kind, GET(item, link)))

struct journal {
	uint64_t *words;
	uint64_t length;
};

static struct journal copy_journal(struct profi_rebuilt *rebuilt, uint64_t address)
{
	struct profi_image *image = rebuilt->image;
	const char *record = profi_image_record(image, PROFI_RECORD_journal, address), *words;
	uint64_t length = record ? profi_min(GET(record, journal_length), image->size) : 0, *copy;

	if (!length)
		return (struct journal){0};
	words = profi_image_bytes(image, address + image->fields[PROFI_AT_journal_words].offset,
				  length * WORD);
	copy = words ? profi_rebuilt_take(rebuilt, length * WORD) : NULL;
	if (!copy)
		return (struct journal){0};
	return (struct journal){memcpy(copy, words, length * WORD), length};
}

/* Takes the first entry off, and gives its words. NULL at the end, or if it is too long. */
static const uint64_t *next_entry(struct journal *journal)
{
	uint64_t *entry = journal->words, length;

	if (journal->length < 2 || entry[0] > (journal->length - 2) * WORD)
		return NULL;
	length = 2 + (entry[0] + WORD - 1) / WORD;
	*journal = (struct journal){entry + length, journal->length - length};
	return entry;
}

static void unpack_journal(struct profi_rebuilt *rebuilt, struct journal journal,
			   struct profi_profile *profile)
{
	for (const uint64_t *entry; (entry = next_entry(&journal));) {
		struct profi_profile part = {0};
		int error = profi_profile_unpack(&part, entry + 2, entry[0]);

		if (!error)
			error = profi_profile_absorb(profile, &part);
		rebuilt->lacks_memory |= error == -ENOMEM;
		rebuilt->image->is_damaged |= error != 0;
	}
	rebuilt->image->is_damaged |= journal.length != 0;
}

/* A thread is in the journal before its log is cleared, so the last one may be in both. */
static void copy_logs(struct profi_rebuilt *rebuilt, struct journal retired, bool has_stopped)
{
	uint64_t last_retired = 0, address = ROOT(logs), absent = ROOT(absent_log);

	for (const uint64_t *entry; (entry = next_entry(&retired));)
		last_retired = entry[1];
	while (address != absent && profi_rebuilt_take(rebuilt, 4 * WORD)) {
		const char *log = profi_image_record(rebuilt->image, PROFI_RECORD_log, address);

		if (!log)
			break;
		if (!last_retired || GET(log, log_thread_number) != last_retired)
			profi_rebuild_log(rebuilt, log, has_stopped);
		address = GET(log, log_next);
	}
}

static void copy_events(struct profi_rebuilt *rebuilt, uint32_t count)
{
	struct profi_names *events = &rebuilt->registry.events;
	uint32_t step = rebuilt->image->fields[PROFI_AT_root_events].size;
	const char *addresses =
		profi_image_bytes(rebuilt->image, ROOT(events), (uint64_t)count * step);

	if (addresses && count)
		events->by_id = profi_rebuilt_take(rebuilt, count * sizeof(struct profi_name *));
	for (size_t i = 0; events->by_id && i < count; i++) {
		struct profi_name *name =
			profi_rebuild_name(rebuilt, profi_image_number(addresses + i * step, step));

		if (!name)
			break;
		events->by_id[events->count++] = name;
	}
}

static void copy_problem_kinds(struct profi_rebuilt *rebuilt)
{
	struct profi_registry *registry = &rebuilt->registry;
	const struct profi_image *image = rebuilt->image;
	const char *nameless = image->root + image->fields[PROFI_AT_root_nameless_problems].offset;
	size_t kinds = image->fields[PROFI_AT_root_nameless_problems].size / WORD;
	size_t size = image->fields[PROFI_AT_root_problem_keys].size;

	for (size_t kind = 0; kind < kinds && kind < PROFI_MAX_PROBLEM_KINDS; kind++)
		registry->nameless_problems[kind] =
			profi_image_number(nameless + kind * WORD, WORD);
	/* After the counts, since a key is there before anything is counted under it. */
	if (size)
		memcpy(registry->problem_keys,
		       image->root + image->fields[PROFI_AT_root_problem_keys].offset,
		       profi_min(size, sizeof registry->problem_keys));
	else
		memcpy(registry->problem_keys, profi_version_1_problem_keys,
		       sizeof profi_version_1_problem_keys);
	for (size_t kind = 0; kind < PROFI_MAX_PROBLEM_KINDS; kind++) {
		char *key = registry->problem_keys[kind];

		if (!*key || key[PROFI_PROBLEM_KEY_SIZE - 1])
			strncpy(key, PROFI_UNCOUNTED, PROFI_PROBLEM_KEY_SIZE);
	}
}

static void copy_problems(struct profi_rebuilt *rebuilt)
{
	struct profi_registry *registry = &rebuilt->registry;

	FOR_EACH (item, problem, ROOT(problems), problem_next) {
		struct profi_problem_record *record = profi_rebuilt_take(rebuilt, sizeof *record);
		uint64_t kind = GET(item, problem_kind);

		if (!record)
			break;
		*record = (struct profi_problem_record){
			.next = registry->problems,
			.name = profi_rebuild_name(rebuilt, GET(item, problem_name)),
			.message = profi_rebuild_name(rebuilt, GET(item, problem_message)),
			.kind = (uint32_t)profi_min(kind, PROFI_MAX_PROBLEM_KINDS - 1),
			.count = GET(item, problem_count)};
		if (record->name && record->message)
			registry->problems = record;
	}
}

static void copy_notes(struct profi_rebuilt *rebuilt, struct profi_profile *profile)
{
	FOR_EACH (item, metadata, ROOT(metadata), metadata_older) {
		const struct profi_name *key = profi_rebuild_name(rebuilt, GET(item, metadata_key));
		const struct profi_name *value = profi_rebuild_text(
			rebuilt, GET(item, metadata_in_use) ? GET(item, metadata_value_1)
							    : GET(item, metadata_value_0));

		if (key && value &&
		    profi_profile_add_metadata(profile, key->text, value->text,
					       rebuilt->registry.rank))
			rebuilt->lacks_memory = true;
	}
	FOR_EACH (item, level, ROOT(levels), level_older) {
		const struct profi_name *name = profi_rebuild_name(rebuilt, GET(item, level_name));

		if (name && profi_profile_add_peak(profile, name->text, GET(item, level_peak)))
			rebuilt->lacks_memory = true;
	}
}

static void fill_registry(struct profi_gathered *gathered)
{
	struct profi_registry *registry = &gathered->rebuilt.registry;
	const struct profi_counter_name *counters = gathered->about.counter_names.items;
	const struct profi_live_root *root = &gathered->root;

	registry->lacks_overlaps = !gathered->rebuilt.image->fields[PROFI_AT_extras_sharing].size;
	memcpy(registry->run_id, root->run_id, sizeof registry->run_id);
	registry->rank = root->rank;
	registry->clock.is_hardware = root->is_hardware;
	registry->resets = root->resets;
	registry->begin_ticks = root->begin_ticks;
	registry->pause_depth = root->pause_depth;
	registry->pause_ticks = root->pause_ticks;
	registry->paused_ticks = root->paused_ticks;
	registry->knows_overhead = true;
	registry->pair_ticks = prof_impl_real(root->pair_ticks);
	registry->count_ticks = prof_impl_real(root->count_ticks);
	registry->counter_count =
		(unsigned)profi_min(gathered->about.counter_names.count, PROFI_MAX_COUNTERS);
	for (unsigned i = 0; i < registry->counter_count; i++)
		registry->counter_names[i] = profi_text(&gathered->about, counters[i].name);
}

/* Copies what must be of one moment. */
static struct journal attempt(struct profi_gathered *gathered, struct profi_image *image)
{
	struct profi_rebuilt *rebuilt = &gathered->rebuilt;
	struct journal retired;
	uint64_t generation;

	*gathered = (struct profi_gathered){.rebuilt.image = image};
	image->is_damaged = false;
	rebuilt->budget = BUDGET_PER_BYTE * profi_min(ROOT(length), image->size);
	unpack_journal(rebuilt, copy_journal(rebuilt, ROOT(about)), &gathered->about);
	generation = ROOT(generation);
	profi_image_decode(image, PROFI_RECORD_root, image->root, &gathered->root);
	if (gathered->root.rank == PROFI_NONE) {
		gathered->root.rank = 0;
		image->is_damaged = true;
	}
	fill_registry(gathered);
	retired = copy_journal(rebuilt, ROOT(retired));
	gathered->now_ns = profi_clock_read_both(&gathered->now_ticks);
	copy_logs(rebuilt, retired, gathered->root.flags & PROFI_LIVE_HAS_STOPPED);
	gathered->is_torn = generation % 2 || generation != ROOT(generation) ||
			    (gathered->root.flags | ROOT(flags)) & PROFI_LIVE_IS_FORKING;
	return retired;
}

int profi_live_gather(struct profi_gathered *gathered, struct profi_image *image)
{
	struct profi_rebuilt *rebuilt = &gathered->rebuilt;
	struct journal retired = attempt(gathered, image);
	const struct timespec nap = {.tv_nsec = 100000};

	/* A log that is being cleared for another thread looks like damage for a moment. */
	for (int i = 1; image->may_change && i < ATTEMPTS &&
			(gathered->is_torn || (image->is_damaged && i < 3));
	     i++) {
		profi_gathered_free(gathered);
		nanosleep(&nap, NULL);
		retired = attempt(gathered, image);
	}
	unpack_journal(rebuilt, retired, &gathered->profile);
	copy_events(rebuilt, gathered->root.event_count);
	copy_problems(rebuilt);
	copy_problem_kinds(rebuilt);
	copy_notes(rebuilt, &gathered->profile);
	return rebuilt->lacks_memory ? -ENOMEM : 0;
}

void profi_gathered_free(struct profi_gathered *gathered)
{
	profi_rebuilt_free(&gathered->rebuilt);
	profi_profile_free(&gathered->about);
	profi_profile_free(&gathered->profile);
}
