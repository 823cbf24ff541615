/* SPDX-License-Identifier: MIT */
/*
 * Every STOP empties its thread's ring first, and so does whatever else takes a thread out of an
 * event or a stage. So the calls that were open at a sample are all still open when it is read, and
 * those that have begun since are told by their start. A START thus need do nothing.
 */
#include "services/hotspots/tallies.h"

#include "base/hash.h"
#include "base/pages.h"
#include "core/log/floats.h"

enum {
	FIRST_CAPACITY = 512
};

/* A hash table, at most half full. It is whole after every store, for a process's last report. */
static struct table {
	size_t capacity, count;
	struct profi_sample_tally slots[];
} * table;

static size_t bytes_for(size_t capacity)
{
	return sizeof(struct table) + capacity * sizeof(struct profi_sample_tally);
}

static bool is_same(const struct profi_sample_key *a, const struct profi_sample_key *b)
{
	return a->code.offset == b->code.offset && a->code.file == b->code.file &&
	       a->event == b->event && a->stage == b->stage && a->thread == b->thread &&
	       a->is_timed == b->is_timed && a->is_paused == b->is_paused;
}

static void add_to(struct table *to, const struct profi_sample_tally *part)
{
	const struct profi_sample_key *key = &part->key;
	uint64_t hash = profi_hash_mix((uintptr_t)key->event + (uintptr_t)key->stage + key->thread,
				       key->code.offset << 20);
	struct profi_sample_tally *slot;

	while ((slot = &to->slots[hash % to->capacity])->ns && !is_same(&slot->key, key))
		hash++;
	to->count += !slot->ns;
	slot->key = *key;
	slot->samples += part->samples;
	PROF_IMPL_STORE(slot->ns, slot->ns + part->ns);
}

static void replace_table(struct table *next)
{
	struct table *old = __atomic_exchange_n(&table, next, __ATOMIC_ACQ_REL);

	if (old)
		munmap(old, bytes_for(old->capacity));
}

static bool make_room(void)
{
	size_t capacity = table ? 2 * table->capacity : FIRST_CAPACITY;
	struct table *larger;

	if (table && 2 * table->count < table->capacity)
		return true;
	larger = profi_map(bytes_for(capacity));
	if (!larger)
		return table && table->count + 1 < table->capacity;
	larger->capacity = capacity;
	for (size_t i = 0; table && i < table->capacity; i++)
		if (table->slots[i].ns)
			add_to(larger, &table->slots[i]);
	replace_table(larger);
	return true;
}

struct charging {
	struct profi_sampled_thread thread;
	uint64_t now_ticks, now_ns;
	double ns_per_tick;
};

/* A sample is taken in an interrupt of some microseconds, which is more than this is out by. */
static uint64_t ticks_at(struct charging *charging, uint64_t moment_ns)
{
	const struct profi_clock *clock = &profi_registry.clock;

	if (!clock->is_hardware)
		return moment_ns;
	if (!charging->now_ns) {
		charging->ns_per_tick = profi_clock_measure(clock);
		charging->now_ns = profi_clock_read_both(&charging->now_ticks);
	}
	return profi_since(charging->now_ticks,
			   profi_whole((double)profi_since(charging->now_ns, moment_ns) /
				       charging->ns_per_tick));
}

/* A call that a budget may not time has no start to go by. Bounded, as the owner may be at work. */
static struct profi_node *frame_at(struct charging *charging, uint64_t moment_ns)
{
	struct profi_node *node = profi_top(charging->thread.log);
	uint64_t ticks = node->event ? ticks_at(charging, moment_ns) : 0;

	for (int steps = 0; node->event && steps < PROFI_MAX_DEPTH; steps++) {
		if (!(PROFI_LOAD(node->head.key) & PROFI_KEY_ESTIMATED) &&
		    PROFI_LOAD(node->head.start_ticks) - 1 < ticks)
			break;
		node = profi_below(node);
	}
	return node;
}

/* A thread that is in no stage of its own follows the main thread's, even if it has not noticed. */
static void find_place(struct charging *charging, uint64_t moment_ns, struct profi_sample_key *key)
{
	const struct profi_log *log = charging->thread.log;
	const struct profi_node *node = log ? frame_at(charging, moment_ns) : NULL;

	key->is_timed = node ? PROFI_LOAD(node->head.start_ticks) != 0 : charging->thread.is_main;
	key->stage = PROFI_LOAD(profi_registry.main_stage);
	if (!key->stage)
		key->stage = profi_names_at(&profi_registry.stages, PROFI_MAIN_STAGE);
	if (!node)
		return;
	if (!node->event && node->parent)
		node = node->parent;
	key->event = node->event;
	if (key->event || key->is_timed || PROFI_LOAD(log->place))
		key->stage = profi_stage_of(node->stage)->name;
}

static void charge(const struct profi_code_sample *sample, void *arg)
{
	struct charging *charging = arg;
	struct profi_sample_tally part = {
		.key = {.thread = charging->thread.number,
			.is_paused = PROFI_LOAD(profi_registry.pause_depth) != 0},
		.samples = sample->address != 0,
		.ns = sample->ns};

	if (sample->address && !part.key.is_paused)
		part.key.code = profi_code_at(sample->address);
	find_place(charging, sample->moment_ns, &part.key);
	if (part.ns && part.key.stage && make_room())
		add_to(table, &part);
}

void profi_tallies_add(struct profi_source *source, struct profi_sampled_thread thread)
{
	PROFI_HOLD_FLOATS();
	PROFI_KEEP_ERRNO();

	profi_source_read(source, charge, &(struct charging){.thread = thread});
}

/* At moment 0 no event was open. */
void profi_tallies_add_unsampled(uint64_t ns, struct profi_sampled_thread thread)
{
	PROFI_HOLD_FLOATS();

	charge(&(struct profi_code_sample){.ns = ns}, &(struct charging){.thread = thread});
}

size_t profi_tallies_copy(struct profi_sample_tally *copies, size_t room)
{
	size_t count = 0;

	for (size_t i = 0; table && i < table->capacity; i++)
		if (table->slots[i].ns && count++ < room)
			copies[count - 1] = table->slots[i];
	return count;
}

void profi_tallies_clear(void)
{
	replace_table(NULL);
}
