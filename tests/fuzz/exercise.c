/* SPDX-License-Identifier: MIT */
/* Whatever a reader accepts must merge, pack, and come out sound in every format. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/filter.h"
#include "base/hash.h"
#include "fuzz/fuzz.h"
#include "profile/pack.h"
#include "read/json/read.h"
#include "report/writer.h"

typedef int (*writer_fn)(struct profi_sink *sink, const struct profi_order *order);

/* The text is to be freed. */
static char *written(const struct profi_profile *profile, writer_fn write)
{
	struct profi_order order;
	struct profi_sink sink;

	REQUIRE(profi_order_build(&order, profile) == 0 && profi_shares_find(&order) == 0);
	REQUIRE(profi_sink_open(&sink, -1) == 0);
	REQUIRE(write(&sink, &order) == 0);
	profi_put_char(&sink, '\0');
	REQUIRE(!sink.error && strlen(sink.data) == sink.length - 1);
	profi_order_free(&order);
	return sink.data;
}

static void read_back(struct profi_profile *profile, const char *json)
{
	struct profi_phrase why;

	if (profi_read_json(profile, json, strlen(json), &why))
		return;
	printf("%s", json);
	fuzz_fail(why.text);
}

void fuzz_require_round_trip(const struct profi_profile *profile)
{
	char *first = written(profile, profi_write_json), *second;
	struct profi_profile again = {0};

	read_back(&again, first);
	second = written(&again, profi_write_json);
	if (strcmp(first, second) != 0) {
		printf("%s%s", first, second);
		fuzz_fail("the JSON changed on its way round");
	}
	profi_profile_free(&again);
	free(first);
	free(second);
}

static void check_json(const char *json)
{
	struct profi_profile again = {0};

	REQUIRE(fuzz_is_printable(json, "\n"));
	read_back(&again, json);
	profi_profile_free(&again);
}

static void check_text(const char *text)
{
	REQUIRE(fuzz_is_printable(text, "\n"));
}

/* Every record has as many fields as the first. */
UNWATCHED static void check_csv(const char *csv)
{
	size_t commas = 0, expected = 0;
	bool is_quoted = false;

	for (; *csv; csv++) {
		is_quoted ^= *csv == '"';
		commas += *csv == ',' && !is_quoted;
		if (*csv != '\n' || is_quoted)
			continue;
		REQUIRE(!expected || commas == expected);
		expected = commas;
		commas = 0;
	}
	REQUIRE(expected && !commas && !is_quoted);
}

static size_t tags_in(const char *html)
{
	size_t tags = 0;

	for (; (html = strchr(html, '<')); html++)
		tags++;
	return tags;
}

static void check_html(const char *html)
{
	static char *empty_page;

	if (!empty_page)
		empty_page = written(&(struct profi_profile){0}, profi_write_html);
	REQUIRE(tags_in(html) == tags_in(empty_page));
}

static const struct {
	writer_fn write;
	void (*check)(const char *output);
} formats[] = {
	{profi_write_text, check_text}, {profi_write_folded, check_text},
	{profi_write_csv, check_csv},   {profi_write_html, check_html},
	{profi_write_json, check_json},
};

static void check_format(const struct profi_profile *profile, size_t format)
{
	char *output = written(profile, formats[format].write);

	formats[format].check(output);
	free(output);
}

/* Fills the copy, and gives a hash of the packed bytes. */
static uint64_t repack(const struct profi_profile *profile, struct profi_profile *copy)
{
	size_t size, second_size;
	void *packed, *second;
	uint64_t hash;

	REQUIRE(profi_profile_pack(profile, &packed, &size) == 0);
	REQUIRE(profi_profile_unpack(copy, packed, size) == 0);
	REQUIRE(profi_profile_pack(copy, &second, &second_size) == 0);
	REQUIRE(size == second_size && memcmp(packed, second, size) == 0);
	hash = profi_hash_bytes(packed, size);
	free(packed);
	free(second);
	return hash;
}

static void merge(struct profi_profile *into, struct profi_profile *copy)
{
	REQUIRE(profi_profile_merge(into, copy) == 0);
}

static void append(struct profi_profile *into, struct profi_profile *copy)
{
	REQUIRE(profi_profile_join_runs(copy, (uint32_t[3]){1, 2, 3}) == 0);
	REQUIRE(profi_profile_append(into, copy) == 0);
}

/* As prof report refuses a filter that leaves nothing, such a one is not applied. */
static void filter(struct profi_profile *profile, struct profi_profile *copy)
{
	const struct profi_filter some = {(const char *[]){NULL}, (const char *[]){"*e*", NULL},
					  0.01};
	int error = profi_filter_apply(copy, &some);

	REQUIRE(!error || error == -ENOENT);
	REQUIRE(error || profi_filter_apply(profile, &some) == 0);
}

static void flatten(struct profi_profile *profile, struct profi_profile *copy)
{
	(void)copy;
	REQUIRE(profi_flatten(profile) == 0);
}

void fuzz_exercise(struct profi_profile *profile)
{
	static void (*const changes[])(struct profi_profile *, struct profi_profile *) = {
		merge, append, merge, append, filter, flatten};
	struct profi_profile copy = {0}, changed = {0};
	uint64_t hash = repack(profile, &copy);
	unsigned seed = (unsigned)hash;

	for (size_t format = 0; format < LENGTH_OF(formats); format++)
		check_format(profile, format);

	/* All changes in all formats would be slow, so the contents pick one of each. */
	changes[fuzz_below(&seed, LENGTH_OF(changes))](profile, &copy);
	repack(profile, &changed);
	changed.sorting = profile->sorting;
	changed.sorting.by = (unsigned)fuzz_below(&seed, PROFI_BY_NAME + 1);
	changed.sorting.metric = (enum profi_metric_id)fuzz_below(&seed, PROFI_METRIC_COUNT);
	check_format(&changed, fuzz_below(&seed, 2) ? 0 : fuzz_below(&seed, LENGTH_OF(formats)));
	profi_profile_free(&changed);
	profi_profile_free(&copy);
	profi_profile_free(profile);
}
