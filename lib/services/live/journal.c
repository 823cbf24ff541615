/* SPDX-License-Identifier: MIT */
/*
 * The record of exited threads, as a journal of packed profiles. Each thread is appended. When the
 * journal is full, the merged record goes into a spare one, so time and space stay linear.
 */
#include <string.h>

#include "base/heap.h"
#include "profile/pack.h"
#include "services/live/writer.h"

struct entry {
	void *data;
	size_t size;
	uint64_t thread_number;
};

static struct profi_live_journal *present, *spare;

static uint64_t words_of(const struct entry *entry)
{
	return entry->data ? 2 + (entry->size + sizeof(uint64_t) - 1) / sizeof(uint64_t) : 0;
}

static void append(struct profi_live_journal *journal, const struct entry *entry)
{
	uint64_t *words = journal->words + journal->length;

	if (!entry->data)
		return;
	words[0] = entry->size;
	words[1] = entry->thread_number;
	memcpy(words + 2, entry->data, entry->size);
	PROF_IMPL_STORE(journal->length, journal->length + words_of(entry));
}

/* Fills the journal anew, or a larger one. NULL without memory. */
static struct profi_live_journal *rewrite(struct profi_live_journal *journal,
					  const struct profi_profile *profile,
					  const struct entry *latest)
{
	struct entry first = {0};
	uint64_t words;

	if (profi_profile_pack(profile, &first.data, &first.size))
		return NULL;
	words = words_of(&first) + words_of(latest);
	if (!journal || journal->capacity < 2 * words) {
		journal = profi_arena_take(&profi_registry.arena,
					   sizeof *journal + 4 * words * sizeof(uint64_t));
		if (journal)
			journal->capacity = 4 * words;
	}
	if (journal) {
		PROF_IMPL_STORE(journal->length, 0);
		append(journal, &first);
		append(journal, latest);
	}
	profi_free(first.data);
	return journal;
}

struct profi_live_journal *profi_live_journal_of(const struct profi_profile *profile)
{
	return rewrite(NULL, profile, &(struct entry){0});
}

struct profi_live_journal *profi_live_retire(const struct profi_profile *earlier,
					     const struct profi_profile *latest,
					     uint64_t thread_number)
{
	struct entry entry = {.thread_number = thread_number};
	struct profi_live_journal *journal = present;

	if (latest && profi_profile_pack(latest, &entry.data, &entry.size))
		return NULL;
	/* Without earlier threads, what the journal holds is from before a fork. */
	if (latest && earlier->runs.count && journal &&
	    journal->capacity - journal->length >= words_of(&entry)) {
		append(journal, &entry);
	} else {
		journal = rewrite(spare, earlier, &entry);
		if (journal) {
			spare = present;
			present = journal;
		}
	}
	profi_free(entry.data);
	return journal;
}
