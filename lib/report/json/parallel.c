/* SPDX-License-Identifier: MIT */
#include "report/json/parallel.h"

#include <errno.h>

#include "analysis/findings/findings.h"
#include "base/heap.h"
#include "report/json/values.h"

/* Seconds are written as exact decimals, which these two borrow. */
static void put_share(struct profi_sink *sink, const char *before, const char *key, double share)
{
	put_key(sink, before, key);
	profi_put_seconds(sink, profi_whole(share * 1e4 + 0.5) * 100000);
}

static void put_calls(struct profi_sink *sink, uint64_t parts)
{
	const uint64_t scale = 1000000000 / PROFI_CALL_PARTS;

	if (parts < UINT64_C(1000000) * PROFI_CALL_PARTS)
		profi_put_seconds(sink, parts * scale);
	else
		profi_put_count(sink, parts / PROFI_CALL_PARTS);
}

void profi_json_put_efficiency(struct profi_sink *sink, const char *before,
			       struct profi_efficiency it)
{
	if (!it.is_known)
		return;
	put_key(sink, before, "efficiency");
	put_share(sink, "{", "parallel", it.parallel);
	put_share(sink, ", ", "load_balance", it.load_balance);
	put_share(sink, ", ", "communication", it.communication);
	if (it.has_threads) {
		put_share(sink, ", ", "thread_coverage", it.thread_coverage);
		put_share(sink, ", ", "thread_balance", it.thread_balance);
	}
	profi_put_char(sink, '}');
}

void profi_json_put_course(struct profi_sink *sink, const struct profi_course *course)
{
	uint32_t length = course ? profi_course_length(course) : 0;

	if (!length)
		return;
	profi_put(sink, ", \"history\": {\"bin_s\": ");
	profi_put_seconds(sink, UINT64_C(1) << course->shift);
	for (uint32_t i = 0; i < length; i++) {
		profi_put(sink, i ? ", " : ", \"calls\": [");
		put_calls(sink, course->bins[i].call_parts);
	}
	for (uint32_t i = 0; i < length; i++) {
		profi_put(sink, i ? ", " : "], \"time_s\": [");
		profi_put_seconds(sink, course->bins[i].time);
	}
	profi_put(sink, "]}");
}

void profi_json_put_samples(struct profi_sink *sink, const struct profi_wait_samples *samples)
{
	static const char *const roles[PROFI_ROLES] = {PROFI_ROLE_KEYS};

	for (uint32_t i = 0; samples && i < samples->count; i++) {
		const struct profi_wait_sample *sample = &samples->items[i];

		profi_put(sink, i ? ", " : ", \"wait_samples\": [");
		profi_json_put_text(sink, "{", "role", roles[sample->role]);
		put_count(sink, "size_class", sample->size_class);
		put_count(sink, "threads", sample->threads);
		put_count(sink, "calls", sample->calls);
		put_seconds(sink, "time_s", sample->time);
		for (int call = 0; call < PROFI_SAMPLED_CALLS; call++) {
			profi_put(sink, call ? ", " : ", \"lengths_s\": [");
			if (sample->lengths[call] == PROFI_NOT_SAMPLED)
				profi_put(sink, "null");
			else
				profi_put_seconds(sink, sample->lengths[call]);
		}
		profi_put(sink, i + 1 < samples->count ? "]}" : "]}]");
	}
}

static void put_optional(struct profi_sink *sink, const char *key, const char *text)
{
	if (text) {
		profi_json_put_text(sink, ", ", key, text);
		return;
	}
	put_key(sink, ", ", key);
	profi_put(sink, "null");
}

static void put_bin(struct profi_sink *sink, const struct profi_profile *profile,
		    const struct profi_rank_bin *bin)
{
	put_key(sink, "{", "rank");
	profi_put_count(sink, bin->busiest);
	if (profile)
		put_optional(sink, "host", profi_text(profile, bin->host));
	put_seconds(sink, "time_s", bin->time.sum_ns);
	put_seconds(sink, "outside_mpi_s", bin->work.sum_ns);
	if (bin->ranks > 1) {
		put_count(sink, "ranks", bin->ranks);
		put_seconds(sink, "min_time_s", bin->time.least_ns);
		put_seconds(sink, "max_time_s", bin->time.most_ns);
		put_seconds(sink, "min_outside_mpi_s", bin->work.least_ns);
		put_seconds(sink, "max_outside_mpi_s", bin->work.most_ns);
	}
	profi_put_char(sink, '}');
}

void profi_json_put_spread(struct profi_sink *sink, const char *before,
			   const struct profi_profile *profile, const struct profi_spread *spread)
{
	const char *between = "";

	if (!spread)
		return;
	put_key(sink, before, "by_rank");
	put_key(sink, "{", "bin_ranks");
	profi_put_count(sink, UINT64_C(1) << spread->shift);
	profi_put(sink, ", \"bins\": [");
	for (uint32_t i = 0; i < spread->count; i++) {
		if (!spread->bins[i].ranks)
			continue;
		profi_put(sink, between);
		put_bin(sink, profile, &spread->bins[i]);
		between = profile ? ",\n  " : ", ";
	}
	profi_put(sink, "]}");
}

static void put_finding(struct profi_sink *sink, const struct profi_finding *finding)
{
	profi_json_put_text(sink, "\n  {", "kind", finding->kind);
	put_optional(sink, "stage", finding->stage);
	put_optional(sink, "event", finding->event);
	if (finding->rank == PROFI_NONE)
		put_optional(sink, "rank", NULL);
	else
		put_count(sink, "rank", finding->rank);
	if (finding->saves_ns > 0)
		put_seconds(sink, "saves_s", profi_whole(finding->saves_ns));
	else
		put_optional(sink, "saves_s", NULL);
	profi_json_put_text(sink, ", ", "text", finding->text);
	profi_put_char(sink, '}');
}

int profi_json_put_findings(struct profi_sink *sink, const struct profi_order *order)
{
	struct profi_findings *found = profi_findings_find(order);

	if (!found)
		return -ENOMEM;
	profi_put(sink, ",\n \"findings\": [");
	for (uint32_t i = 0; i < found->count; i++) {
		profi_put(sink, i ? "," : "");
		put_finding(sink, &found->items[i]);
	}
	profi_put(sink, found->count ? "\n ]" : "]");
	profi_free(found);
	return 0;
}
