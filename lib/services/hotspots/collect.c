/* SPDX-License-Identifier: MIT */
#include "services/hotspots/collect.h"

#include <errno.h>

#include "base/heap.h"
#include "base/sort.h"
#include "core/state/doom.h"

enum {
	/* A launcher's SIGKILL may come a second after its first signal. */
	HURRIED_NAMING_MS = 400,
	NAMING_MS = 60000,
};

static const char *library_of(const struct profi_spot_part *part)
{
	return part->named.code.file ? part->named.code.file->name : NULL;
}

static const char *function_of(const struct profi_spot_part *part)
{
	return part->label ? part->label : part->named.function;
}

static int compare_functions(const struct profi_spot_part *a, const struct profi_spot_part *b)
{
	int order = profi_compare((uintptr_t)a->stage, (uintptr_t)b->stage);

	if (!order)
		order = profi_compare((uintptr_t)a->event, (uintptr_t)b->event);
	if (!order)
		order = profi_compare_texts(function_of(a), function_of(b));
	if (!order)
		order = profi_compare_texts(a->named.function_line.file,
					    b->named.function_line.file);
	return order ? order : profi_compare_texts(library_of(a), library_of(b));
}

/* Where there is no line, an offset tells places apart. */
static int compare_lines(const void *left, const void *right)
{
	const struct profi_spot_part *a = left, *b = right;
	int order = compare_functions(a, b);

	if (!order)
		order = profi_compare(a->named.line.number, b->named.line.number);
	if (!order)
		order = profi_compare_texts(a->named.line.file, b->named.line.file);
	return order || a->named.line.file
		       ? order
		       : profi_compare(a->named.code.offset, b->named.code.offset);
}

static int compare_threads(const void *left, const void *right)
{
	const struct profi_spot_part *a = left, *b = right;

	return profi_compare(a->thread, b->thread);
}

struct span {
	struct profi_spot_part *first, *end;
};

static struct profi_spot_part *end_of_line(struct span span)
{
	struct profi_spot_part *end = span.first;

	while (end < span.end && compare_lines(span.first, end) == 0)
		end++;
	return end;
}

static uint64_t count_in(struct span span)
{
	uint64_t count = 0;

	for (; span.first < span.end; span.first++)
		count += span.first->count;
	return count;
}

static bool is_inlined(const struct profi_named_code *named)
{
	return named->function_line.file &&
	       (named->line.number < named->function_line.number ||
		profi_compare_texts(named->line.file, named->function_line.file) != 0);
}

/* The busiest line of the function's own text, or its first if it is mostly other functions'. */
static void choose_line(struct span span, struct profi_named_spot *spot)
{
	const struct profi_named_code *best = &span.first->named;
	uint64_t inlined = 0, all = count_in(span), most = 0;
	struct profi_source_line line;

	for (struct profi_spot_part *end; span.first < span.end; span.first = end) {
		uint64_t count;

		end = end_of_line(span);
		count = count_in((struct span){span.first, end});
		if (is_inlined(&span.first->named)) {
			inlined += count;
		} else if (count > most) {
			best = &span.first->named;
			most = count;
		}
	}
	line = 2 * inlined > all ? best->function_line : best->line;
	spot->file = line.file;
	spot->figures.line = line.number;
	spot->figures.offset = spot->function ? 0 : best->code.offset;
	spot->figures.line_count = 2 * inlined > all ? inlined : most;
}

static void add_threads(struct span span, struct profi_spot_figures *figures, void *spare)
{
	uint64_t thread_ns = 0;

	profi_sort(span.first, (size_t)(span.end - span.first), sizeof *span.first, compare_threads,
		   spare);
	for (const struct profi_spot_part *part = span.first; part < span.end; part++) {
		if (part == span.first || part->thread != part[-1].thread) {
			figures->threads++;
			thread_ns = 0;
		}
		thread_ns += part->named.weight;
		figures->max_thread_ns = profi_max(figures->max_thread_ns, thread_ns);
		figures->count += part->count;
		figures->ns += part->named.weight;
		figures->bytes += part->bytes;
	}
	figures->ranks = 1;
	figures->min_rank_ns = figures->max_rank_ns = figures->ns;
}

/* Gives the end of the parts that it has made the spot of. */
static struct profi_spot_part *make_spot(enum profi_spot_kind kind, struct span span,
					 struct profi_named_spot *spot, void *spare)
{
	const struct profi_spot_part *first = span.first;
	struct profi_spot_part *end = span.first;

	*spot = (struct profi_named_spot){first->stage->text,
					  first->event ? first->event->text : NULL,
					  function_of(first), library_of(first), .file = NULL};
	if (kind == PROFI_CALLER) {
		span.end = end_of_line(span);
		spot->file = first->named.line.file;
		spot->figures.line = first->named.line.number;
		spot->figures.offset = spot->file ? 0 : first->named.code.offset;
	} else {
		while (end < span.end && compare_functions(first, end) == 0)
			end++;
		span.end = end;
		choose_line(span, spot);
	}
	add_threads(span, &spot->figures, spare);
	return span.end;
}

int profi_spots_add(struct profi_profile *profile, enum profi_spot_kind kind,
		    struct profi_spot_part *parts, size_t count)
{
	const struct profi_naming naming = profi_name_all(
		parts, count, sizeof *parts, kind == PROFI_CALLER,
		profi_is_doomed() ? HURRIED_NAMING_MS - profi_doomed_ms() : NAMING_MS);
	void *spare = profi_calloc(count / 2 + 1, sizeof *parts);
	struct span rest = {parts, parts + count};
	int error = spare ? 0 : -ENOMEM;

	if (spare)
		profi_sort(parts, count, sizeof *parts, compare_lines, spare);
	while (rest.first < rest.end && !error) {
		struct profi_named_spot spot;

		rest.first = make_spot(kind, rest, &spot, spare);
		error = profi_profile_add_spot(profile, kind, &spot, false);
	}
	profi_free(spare);
	profi_naming_free(naming);
	return error;
}
