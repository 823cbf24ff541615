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
	uint64_t seen = PROFI_LOAD(*latest);

	duty->waited_ticks = waited_ticks(duty);
	duty->barriers++;
	duty->barrier_ticks = profi_read_clock();
	while (duty->barrier_ticks > seen + CLOSE_TICKS &&
	       !__atomic_compare_exchange_n(latest, &seen, duty->barrier_ticks, true,
					    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
		continue;
}

/* The first to end its share leaves its time to the next: a team of one is no parallel work. */
void profi_teams_add_work(struct team *team, uint64_t start_ticks, bool is_share)
{
	uint64_t now = profi_read_clock(), end = PROFI_LOAD(team->end_ticks), weight = team->weight;
	uint64_t ticks = profi_since(now, start_ticks), others, longer;
	struct profi_log *log;

	__atomic_fetch_add(&team->busy_ticks, ticks, __ATOMIC_RELAXED);
	if (is_share)
		ticks = profi_since(ticks, waited_ticks(&profi_teams_self.duty));
	__atomic_fetch_add(&team->uncharged_ticks, ticks, __ATOMIC_RELAXED);
	others = __atomic_fetch_add(&team->arrivals, is_share, __ATOMIC_ACQ_REL);
	if (!weight || !others || !profi_self())
		return;
	while (end < now && !__atomic_compare_exchange_n(&team->end_ticks, &end, now, true,
							 __ATOMIC_RELAXED, __ATOMIC_RELAXED))
		continue;
	longer = profi_since(now, end);
	ticks = __atomic_exchange_n(&team->uncharged_ticks, 0, __ATOMIC_RELAXED);
	log = profi_log_of(profi_self());
	profi_log_sync(log);
	if (log->paused)
		return;
	profi_counts_add(log, PROFI_COUNT_TEAM_TIME, weight * longer);
	profi_counts_add(log, PROFI_COUNT_TEAM_WORK, weight * ticks);
	profi_counts_add(log, PROFI_COUNT_TEAM_THREADS,
			 weight * (longer * others +
				   (is_share ? profi_max(now, end) - team->start_ticks : 0)));
}
