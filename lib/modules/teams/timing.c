/* SPDX-License-Identifier: MIT */
/*
 * How long regions last, and how much of that their threads have work. No detour hears of a
 * region's end, so each thread adds what it has made the region last longer.
 */
#include "base/hash.h"
#include "core/record/counts.h"
#include "core/record/sync.h"
#include "modules/teams/team.h"

enum {
	SHORT_TICKS = 1 << 16, /* some 20 microseconds: the timing would take a percent of less */
	CLOSE_TICKS = 1 << 14,
	RECENT_REGIONS = 32,
	WIDEST_GAP = 64,
};

static void learn(struct pace *pace, uint64_t ticks)
{
	uint64_t recent = profi_min(++pace->timings, RECENT_REGIONS);

	pace->mean_ticks = (pace->mean_ticks * (recent - 1) + ticks) / recent;
	if (recent == RECENT_REGIONS && pace->mean_ticks < SHORT_TICKS)
		pace->to_pass = (uint16_t)(profi_hash_mix(0, pace->timings) % WIDEST_GAP);
}

/* Of short regions a random few are timed, each for those that were passed over before it. */
uint32_t profi_teams_weigh(struct team *team, uintptr_t body)
{
	struct pace *pace = team->paces;
	uint32_t weight;

	if (team->timed_pace)
		learn(team->timed_pace,
		      profi_since(PROFI_LOAD(team->end_ticks), team->start_ticks));
	team->timed_pace = NULL;
	if (!prof_impl_self->top)
		return 0;
	while (pace->body && pace->body != body && pace < team->paces + KNOWN_BODIES - 1)
		pace++;
	if (pace->body != body)
		*pace = (struct pace){.body = body};
	if (pace->to_pass) {
		pace->to_pass--;
		pace->passed++;
		return 0;
	}
	weight = pace->passed + 1U;
	pace->passed = 0;
	team->timed_pace = pace;
	return weight;
}

/* Gives what this thread has added. */
static uint64_t raise_to(uint64_t *shared, uint64_t value)
{
	uint64_t seen = __atomic_load_n(shared, __ATOMIC_SEQ_CST);

	while (seen < value && !__atomic_compare_exchange_n(shared, &seen, value, true,
							    __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
		continue;
	return profi_since(value, seen);
}

/* A thread waited until the last one came, unless it may have run tasks meanwhile. */
static uint64_t waited_ticks(const struct duty *duty)
{
	if (!duty->barriers || PROFI_LOAD(duty->team->has_tasks))
		return duty->waited_ticks;
	return duty->waited_ticks +
	       profi_since(PROFI_LOAD(duty->team->barrier_ticks[duty->barriers % 2]),
			   duty->barrier_ticks);
}

/* Threads that come close together leave the team's line in each other's caches. */
void profi_teams_arrive(struct duty *duty)
{
	uint64_t *latest = &duty->team->barrier_ticks[(duty->barriers + 1) % 2];

	duty->waited_ticks = waited_ticks(duty);
	duty->barriers++;
	duty->barrier_ticks = profi_read_clock();
	if (duty->barrier_ticks > PROFI_LOAD(*latest) + CLOSE_TICKS)
		raise_to(latest, duty->barrier_ticks);
}

/* The first to end its share leaves its time to the next: a team of one is no parallel work. */
void profi_teams_add_work(struct team *team, uint64_t start_ticks, bool is_share)
{
	uint64_t now = profi_read_clock(), weight = team->weight;
	uint64_t ticks = profi_since(now, start_ticks), others, longer, offered;
	struct profi_log *log;

	__atomic_fetch_add(&team->busy_ticks, ticks, __ATOMIC_RELAXED);
	if (is_share)
		ticks = profi_since(ticks, waited_ticks(&profi_teams_self.duty));
	__atomic_fetch_add(&team->uncharged_ticks, ticks, __ATOMIC_RELAXED);
	others = __atomic_fetch_add(&team->arrivals, is_share, __ATOMIC_SEQ_CST);
	if (!weight || !others || !profi_self())
		return;
	longer = raise_to(&team->end_ticks, now);
	/* Whichever thread is last here sees all the others, in whatever order they got this far.
	 */
	offered = raise_to(
		&team->offered_ticks,
		__atomic_load_n(&team->arrivals, __ATOMIC_SEQ_CST) *
			(__atomic_load_n(&team->end_ticks, __ATOMIC_SEQ_CST) - team->start_ticks));
	ticks = __atomic_exchange_n(&team->uncharged_ticks, 0, __ATOMIC_RELAXED);
	log = profi_log_of(profi_self());
	profi_log_sync(log);
	if (log->paused)
		return;
	profi_counts_add(log, PROFI_COUNT_TEAM_TIME, weight * longer);
	profi_counts_add(log, PROFI_COUNT_TEAM_WORK, weight * ticks);
	profi_counts_add(log, PROFI_COUNT_TEAM_THREADS, weight * offered);
}
