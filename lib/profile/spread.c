/* SPDX-License-Identifier: MIT */
#include "profile/spread.h"

#include <errno.h>

#include "base/heap.h"
#include "base/numbers.h"
#include "base/table.h"

struct profi_spread *profi_spread_new(uint32_t shift, uint32_t first, uint32_t count)
{
	struct profi_spread *spread =
		profi_calloc(1, sizeof *spread + count * sizeof *spread->bins);

	if (spread)
		*spread = (struct profi_spread){shift, first, count};
	return spread;
}

struct profi_spread *profi_spread_of_rank(uint32_t rank, uint64_t job_ranks, uint64_t time_ns,
					  uint64_t work_ns)
{
	uint64_t last = profi_min(profi_max(profi_since(job_ranks, 1), rank), UINT32_MAX);
	struct profi_spread *spread;
	uint32_t shift = 0;

	while (last >> shift >= PROFI_SPREAD_BINS)
		shift++;
	spread = profi_spread_new(shift, rank >> shift, 1);
	if (spread)
		spread->bins[0] = (struct profi_rank_bin){1,
							  rank,
							  PROFI_NONE,
							  {time_ns, time_ns, time_ns},
							  {work_ns, work_ns, work_ns}};
	return spread;
}

static void merge_times(struct profi_times_of_ranks *into, const struct profi_times_of_ranks *from)
{
	into->sum_ns += from->sum_ns;
	into->least_ns = profi_min(into->least_ns, from->least_ns);
	into->most_ns = profi_max(into->most_ns, from->most_ns);
}

void profi_rank_bin_merge(struct profi_rank_bin *into, const struct profi_rank_bin *from)
{
	if (!from->ranks)
		return;
	if (!into->ranks) {
		*into = *from;
		return;
	}
	if (from->work.most_ns > into->work.most_ns ||
	    (from->work.most_ns == into->work.most_ns && from->busiest < into->busiest)) {
		into->busiest = from->busiest;
		into->host = from->host;
	}
	into->ranks += from->ranks;
	merge_times(&into->time, &from->time);
	merge_times(&into->work, &from->work);
}

static void add_bins(struct profi_spread *into, const struct profi_spread *from)
{
	for (uint32_t i = 0; i < from->count; i++) {
		const struct profi_rank_bin *part = &from->bins[i];
		struct profi_rank_bin *bin =
			&into->bins[((from->first + i) >> (into->shift - from->shift)) -
				    into->first];

		if (bin->ranks != 1 || part->ranks != 1 || bin->busiest != part->busiest)
			profi_rank_bin_merge(bin, part);
		else if (part->time.sum_ns > bin->time.sum_ns)
			*bin = *part;
	}
}

int profi_spread_merge(struct profi_spread **into, const struct profi_spread *from)
{
	const struct profi_spread *own = *into ? *into : from;
	struct profi_spread *both;
	uint32_t shift, first, last;

	if (!from)
		return 0;
	shift = (uint32_t)profi_max(own->shift, from->shift);
	first = (uint32_t)profi_min(own->first >> (shift - own->shift),
				    from->first >> (shift - from->shift));
	last = (uint32_t)profi_max((own->first + own->count - 1) >> (shift - own->shift),
				   (from->first + from->count - 1) >> (shift - from->shift));
	both = profi_spread_new(shift, first, last - first + 1);
	if (!both)
		return -ENOMEM;
	if (*into)
		add_bins(both, *into);
	add_bins(both, from);
	profi_free(*into);
	*into = both;
	return 0;
}

struct profi_rank_bin profi_spread_total(const struct profi_spread *spread)
{
	struct profi_rank_bin total = {0};

	for (uint32_t i = 0; spread && i < spread->count; i++)
		profi_rank_bin_merge(&total, &spread->bins[i]);
	return total;
}

const struct profi_rank_bin *profi_spread_find(const struct profi_spread *spread, uint32_t rank)
{
	uint32_t at = spread ? (rank >> spread->shift) - spread->first : 0;

	return spread && at < spread->count && spread->bins[at].ranks ? &spread->bins[at] : NULL;
}
