/* SPDX-License-Identifier: MIT */
/*
 * The rank that arrives last waits for nobody. So the shortest that any rank took over its n-th
 * call at some place is that call's transfer, whichever rank was late and whatever their clocks
 * say. A sample of such calls gives the mean transfer, and the rest of the time is waiting.
 */
#include "profile/waits.h"

#include <errno.h>

#include "base/heap.h"
#include "base/sort.h"
#include "profile/programs.h"
#include "profile/wait_pairs.h"

#define LATENCY_NS 50e3 /* a shorter wait for a small message may be its way here */
/* Quick calls differ by this and their own length, with nobody late. */
#define LEAST_JITTER_NS 1e3
#define MOST_JITTER_NS 10e3
#define SLOWEST_BYTES_PER_NS 0.02
#define FASTEST_BYTES_PER_NS 100 /* a quicker call has found its transfer done */
#define MOST_OVER_MEDIAN 3
#define CLEARLY_LONGER 1.5
#define LEAST_SHARE_TO_MATCH 0.001 /* of the time in MPI; it bounds the search */

static int by_length(const void *a, const void *b)
{
	return profi_compare(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* The mean of the later calls, in which a rare long one does not stand for many. */
static double usual_ns(const struct profi_wait_sample *sample)
{
	uint64_t lengths[PROFI_SAMPLED_CALLS], spare[PROFI_SAMPLED_CALLS / 2];
	size_t count = 0;
	double sum = 0;

	for (int i = 1; i < PROFI_SAMPLED_CALLS; i++)
		if (sample->lengths[i] != PROFI_NOT_SAMPLED)
			lengths[count++] = sample->lengths[i];
	if (!count)
		return sample->lengths[0] == PROFI_NOT_SAMPLED ? 0 : (double)sample->lengths[0];
	profi_sort(lengths, count, sizeof *lengths, by_length, spare);
	for (size_t i = 0; i < count; i++)
		sum += count < PROFI_SAMPLED_CALLS - 1
			       ? (double)lengths[i]
			       : (double)profi_min(lengths[i],
						   MOST_OVER_MEDIAN * lengths[count / 2]);
	return sum / (double)count;
}

static double least_bytes(const struct profi_wait_sample *sample)
{
	return sample->size_class ? (double)(UINT64_C(1) << (9 + 3 * sample->size_class)) : 0;
}

static double most_bytes(const struct profi_wait_sample *sample)
{
	return (double)(UINT64_C(1) << (12 + 3 * sample->size_class));
}

/* Whether the other may hold the late rank's side of these calls. */
static bool may_match(const struct profi_profile *profile, struct profi_wait_site own,
		      struct profi_wait_site other)
{
	const struct profi_wait_sample *a = own.sample, *b = other.sample;
	bool lacks_ranks = a->threads < profi_profile_summary(profile).ranks;

	if (a == b || a->size_class != b->size_class || b->role > PROFI_ROLE_COLLECTIVE)
		return false;
	if (a->role == PROFI_ROLE_COLLECTIVE || b->role == PROFI_ROLE_COLLECTIVE)
		return lacks_ranks && own.path->name == other.path->name &&
		       a->threads + b->threads <= profi_profile_summary(profile).ranks &&
		       a->calls * b->threads == b->calls * a->threads;
	if ((a->role | b->role) != PROFI_ROLE_EXCHANGE ||
	    usual_ns(b) * FASTEST_BYTES_PER_NS < least_bytes(b))
		return false;
	/* Where all ranks are on both sides, MPI may do the transfer of one during the other. */
	return lacks_ranks || (a->role != PROFI_ROLE_EXCHANGE &&
			       (!a->size_class || (profi_is_blocking(profile, own.path) &&
						   profi_is_blocking(profile, other.path))));
}

static double mismatch(struct profi_wait_site own, struct profi_wait_site other)
{
	double ratio = (double)own.sample->calls / (double)profi_max(other.sample->calls, 1);

	return (ratio < 1 ? 1 / ratio : ratio) +
	       (own.path->parent == other.path->parent ? 0 : 0.01);
}

/* A sender may be in another function than its receiver, and any rank in another event. */
static const struct profi_wait_sample *find_other_side(const struct profi_profile *profile,
						       struct profi_wait_site own)
{
	struct profi_wait_site best = {0};

	PROFI_EACH_ITEM (const struct profi_path, path, profile->paths) {
		for (uint32_t i = 0; path->samples && i < path->samples->count; i++) {
			const struct profi_wait_site other = {path, &path->samples->items[i]};

			if ((!best.sample || mismatch(own, other) < mismatch(own, best)) &&
			    may_match(profile, own, other))
				best = other;
		}
	}
	return best.sample;
}

static double waited_ns(const struct profi_profile *profile, struct profi_wait_site site,
			double all_mpi_ns)
{
	struct profi_wait_sample sample = *site.sample;
	bool is_message = sample.role <= PROFI_ROLE_EXCHANGE;
	const struct profi_wait_sample *other = NULL;
	double first, usual, most, time = (double)sample.time;

	if (sample.role == PROFI_ROLE_OPEN || sample.role == PROFI_ROLE_POLL)
		return time;
	if (time >= LEAST_SHARE_TO_MATCH * all_mpi_ns && sample.role != PROFI_ROLE_PAIR &&
	    (!is_message || sample.size_class || usual_ns(&sample) > LATENCY_NS))
		other = find_other_side(profile, site);
	if (other && (sample.threads < profi_profile_summary(profile).ranks ||
		      usual_ns(&sample) > CLEARLY_LONGER * usual_ns(other)))
		profi_keep_shorter(&sample, other);
	usual = usual_ns(&sample);
	first = sample.lengths[0] == PROFI_NOT_SAMPLED ? usual : (double)sample.lengths[0];
	most = LATENCY_NS + most_bytes(&sample) / SLOWEST_BYTES_PER_NS;
	if (is_message && usual > most)
		usual = first = most;
	usual += usual < MOST_JITTER_NS ? LEAST_JITTER_NS + usual : 0;
	time -= first * (double)sample.threads +
		usual * (double)profi_since(sample.calls, sample.threads);
	return time > 0 ? time : 0;
}

struct amounts {
	uint64_t mpi_ns, wait_ns;
};

static void add_to(struct amounts *sum, struct amounts more)
{
	sum->mpi_ns += more.mpi_ns;
	sum->wait_ns += more.wait_ns;
}

static void credit(const struct profi_profile *profile, struct amounts *of_rows,
		   const struct profi_row *row, struct amounts more)
{
	if (row)
		add_to(&of_rows[row - (const struct profi_row *)profile->rows.items], more);
}

static double all_mpi_ns(const struct profi_profile *profile)
{
	double ns = 0;

	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows)
		if (row->kind == PROFI_ROW_STAGE)
			ns += (double)row->values[PROFI_MPI_TIME].count;
	return ns;
}

/* The halves of an exchange have together waited no longer than their sum has. */
static void limit_pair(const struct profi_profile *profile, struct profi_wait_site pair,
		       double mpi_ns, struct amounts *of_paths)
{
	struct profi_wait_site halves[2];
	double ns[2], excess;

	if (!profi_find_pair(profile, pair.path, pair.sample->size_class, halves) ||
	    halves[0].sample->calls != pair.sample->calls ||
	    pair.sample->threads < profi_profile_summary(profile).ranks)
		return;
	for (int i = 0; i < 2; i++)
		ns[i] = waited_ns(profile, halves[i], mpi_ns);
	excess = ns[0] + ns[1] - waited_ns(profile, pair, mpi_ns);
	for (int i = 0; i < 2 && excess > 0; i++) {
		uint64_t *wait_ns =
			&of_paths[halves[i].path - (const struct profi_path *)profile->paths.items]
				 .wait_ns;

		*wait_ns = profi_since(*wait_ns, profi_whole(excess * ns[i] / (ns[0] + ns[1])));
	}
}

static void estimate_calls(const struct profi_profile *profile, struct amounts *of_paths,
			   bool does_pairs)
{
	const struct profi_path *paths = profile->paths.items;
	double mpi_ns = all_mpi_ns(profile);

	for (uint32_t i = 0; i < profile->paths.count; i++) {
		for (uint32_t j = 0; paths[i].samples && j < paths[i].samples->count; j++) {
			const struct profi_wait_site site = {&paths[i],
							     &paths[i].samples->items[j]};

			if (does_pairs && site.sample->role == PROFI_ROLE_PAIR)
				limit_pair(profile, site, mpi_ns, of_paths);
			else if (!does_pairs && site.sample->role != PROFI_ROLE_PAIR)
				of_paths[i].wait_ns +=
					profi_whole(waited_ns(profile, site, mpi_ns));
		}
	}
}

/* From the leaves up. Gives the sum over all calls. */
static struct amounts hand_up(struct profi_profile *profile, struct amounts *of_paths,
			      struct amounts *of_rows)
{
	struct profi_path *paths = profile->paths.items;
	struct amounts all = {0};

	for (uint32_t i = profile->paths.count; i--;) {
		struct profi_path *path = &paths[i];
		const struct profi_row *row = profi_profile_event(profile, path->stage, path->name);
		struct amounts *own = &of_paths[i];

		if (row && profi_is_mpi_call(profile, row))
			own->mpi_ns = path->values[PROFI_TIME].count;
		own->wait_ns = profi_min(own->wait_ns, own->mpi_ns);
		path->values[PROFI_MPI_WAIT].count = own->wait_ns;
		credit(profile, of_rows, row, *own);
		if (path->parent != PROFI_NONE) {
			add_to(&of_paths[path->parent], *own);
			continue;
		}
		add_to(&all, *own);
		credit(profile, of_rows,
		       profi_profile_find_row(profile, PROFI_ROW_STAGE,
					      profi_text(profile, path->stage), NULL),
		       *own);
	}
	return all;
}

/* The tree lacks calls that were folded, or made in an inner stage. They go by all the others. */
static void fill_row(struct profi_row *row, struct amounts in_tree, struct amounts all)
{
	uint64_t mpi_ns = row->values[PROFI_MPI_TIME].count;
	const struct amounts others = {profi_since(all.mpi_ns, in_tree.mpi_ns),
				       profi_since(all.wait_ns, in_tree.wait_ns)};
	const struct amounts like = others.mpi_ns ? others : all;
	double rest = (double)profi_since(mpi_ns, in_tree.mpi_ns) * (double)like.wait_ns /
		      (double)profi_max(like.mpi_ns, 1);

	row->values[PROFI_MPI_WAIT].count = profi_min(in_tree.wait_ns + profi_whole(rest), mpi_ns);
	row->flags &= ~PROFI_LACKS_WAIT;
}

int profi_waits_estimate(struct profi_profile *profile)
{
	struct profi_row *rows = profile->rows.items;
	struct amounts *amounts, all;
	bool has_samples = false;

	PROFI_EACH_ITEM (const struct profi_path, path, profile->paths)
		has_samples |= path->samples != NULL;
	if (!has_samples)
		return 0;
	amounts = profi_calloc((size_t)profile->rows.count + profile->paths.count, sizeof *amounts);
	if (!amounts)
		return -ENOMEM;
	estimate_calls(profile, amounts + profile->rows.count, false);
	estimate_calls(profile, amounts + profile->rows.count, true);
	all = hand_up(profile, amounts + profile->rows.count, amounts);
	for (uint32_t i = 0; i < profile->rows.count; i++)
		fill_row(&rows[i], amounts[i], all);
	profi_free(amounts);
	return 0;
}
