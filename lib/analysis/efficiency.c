/* SPDX-License-Identifier: MIT */
#include "analysis/efficiency.h"

#include "profile/by_rank.h"

#define MOST_PAUSE 0.01 /* of the run, since a stage's time includes its pauses */

static double share(double part, double whole)
{
	return part < whole ? part / whole : 1;
}

struct profi_team_times profi_team_times(const union profi_value *values, double outside_mpi_ns)
{
	struct profi_team_times team = {(double)values[PROFI_TEAM_TIME].count,
					(double)values[PROFI_TEAM_THREADS].count,
					(double)values[PROFI_TEAM_WORK].count};
	double in_mpi = team.time_ns - outside_mpi_ns;

	if (values[PROFI_MPI_TIME].count && in_mpi > 0 && in_mpi < team.time_ns) {
		team.offered_ns -= in_mpi * team.offered_ns / team.time_ns;
		team.time_ns -= in_mpi;
		team.work_ns -= in_mpi;
	}
	return team;
}

/* A team's threads are there for all of their rank's work, in a region or not. */
static void find_threads(struct profi_efficiency *it, const union profi_value *values)
{
	const struct profi_team_times team = profi_team_times(values, it->mean_work_ns * it->ranks);
	double in_teams = team.time_ns, offered = team.offered_ns;
	double serial = it->mean_work_ns * it->ranks - in_teams;

	it->thread_coverage = it->thread_balance = 1;
	it->has_threads = in_teams > 0 && offered > 1.01 * in_teams;
	if (!it->has_threads)
		return;
	serial = serial > 0 ? serial : 0;
	it->thread_coverage = share(serial + offered, (serial + in_teams) * offered / in_teams);
	it->thread_balance = share(serial + team.work_ns, serial + offered);
}

static struct profi_efficiency of(double ranks, uint64_t time_ns, uint64_t all_work_ns,
				  uint64_t most_work_ns, const union profi_value *values)
{
	struct profi_efficiency it = {.has_ranks = ranks > 1,
				      .ranks = ranks,
				      .time_ns = (double)time_ns,
				      .mean_work_ns = ranks > 0 ? (double)all_work_ns / ranks : 0,
				      .most_work_ns = (double)most_work_ns};

	find_threads(&it, values);
	it.is_known = time_ns && (it.has_ranks || it.has_threads);
	it.load_balance = share(it.mean_work_ns, it.most_work_ns);
	it.communication = share(it.most_work_ns, it.time_ns);
	it.threads = it.thread_coverage * it.thread_balance;
	it.parallel = it.load_balance * it.communication * it.threads;
	return it;
}

struct profi_efficiency profi_stage_efficiency(const struct profi_order *order,
					       const struct profi_stage_view *stage)
{
	const union profi_value *values = stage->total->values;
	const struct profi_run *run = &order->summary;
	struct profi_efficiency it;

	if (stage->total->flags & PROFI_LACKS_WORK ||
	    profi_profile_smallest(order->profile).ranks != run->ranks)
		return (struct profi_efficiency){0};
	it = of((double)stage->ranks,
		profi_since(values[PROFI_WALL].count,
			    profi_stage_init_ns(order->profile, stage->name)),
		values[PROFI_WORK].count, values[PROFI_MAX_WORK].count, values);
	it.is_known &= (double)run->paused_ns <= MOST_PAUSE * (double)run->elapsed_ns;
	return it;
}

struct profi_efficiency profi_run_efficiency(const struct profi_order *order)
{
	const struct profi_rank_bin all = profi_spread_total(order->profile->spread);
	uint64_t ns = profi_since(order->summary.elapsed_ns, order->summary.paused_ns);
	uint64_t work_ns = profi_since(ns, profi_whole(order->times.mpi_ns));

	if (all.ranks > 1)
		return of(all.ranks, all.time.most_ns, all.work.sum_ns, all.work.most_ns,
			  order->totals.values);
	if (order->summary.ranks > 1)
		return order->stage_count == 1 ? profi_stage_efficiency(order, order->stages)
					       : (struct profi_efficiency){0};
	for (uint32_t i = 0; i < order->stage_count && order->times.mpi_ns > 0; i++)
		ns = profi_since(ns, profi_stage_init_ns(order->profile, order->stages[i].name));
	return of(1, ns, work_ns, work_ns, order->totals.values);
}
