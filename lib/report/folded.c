/* SPDX-License-Identifier: MIT */
/* Folded stacks for flame graphs: a line for each path, with its own wall time in nanoseconds. */
#include <errno.h>
#include <prof.h>

#include "analysis/own_time.h"
#include "base/escape.h"
#include "base/heap.h"
#include "report/writer.h"

#define ESTIMATED "(estimated)"
#define SAMPLED "(sampled)"

/* Whether the tools that read this format would take a printable character for more than text. */
static bool is_syntax(const char *name, const char *at)
{
	switch (*at) {
	case ';':
	case '\\':
		return true;
	case '(':
		return strcmp(at, ESTIMATED) == 0 || strcmp(at, SAMPLED) == 0;
	case '#':
		return at == name;
	case ' ':
		/* Ends are trimmed, and "step 2" reads as "step" with two columns of counts. */
		return at == name || at[1 + strspn(at + 1, "0123456789.")] == '\0';
	case '[':
		/* flamegraph.pl strips a suffix such as _[k], and picks a colour by it. */
		return at != name && at[-1] == '_' && at[1] && at[2] == ']' && !at[3];
	default:
		return false;
	}
}

static void put_frame(struct profi_sink *stack, const char *name, uint32_t flags)
{
	/* Readers drop an empty frame. No name holds a NUL, so this one stays distinct. */
	if (!*name)
		profi_put_escaped(stack, name, 1);
	for (const char *at = name; *at;) {
		struct profi_char c = profi_char_at(at);

		if (c.kind != PROFI_CHAR_PLAIN || is_syntax(name, at))
			profi_put_escaped(stack, at, c.bytes);
		else
			profi_put_bytes(stack, at, c.bytes);
		at += c.bytes;
	}
	if (flags & PROF_INFO_ESTIMATED)
		profi_put(stack, " " ESTIMATED);
}

static void pop_frame(struct profi_sink *stack)
{
	while (stack->length && stack->data[--stack->length] != ';')
		continue;
}

static void put_line(struct profi_sink *sink, const struct profi_sink *stack, uint64_t own_ns)
{
	if (!own_ns || stack->error)
		return;
	profi_put_bytes(sink, stack->data, stack->length);
	profi_put_char(sink, ' ');
	profi_put_count(sink, own_ns);
	profi_put_char(sink, '\n');
}

/* The samples of an estimated one may be of calls that have frames of their own. */
static const struct profi_spot_group *spots_of(const struct profi_order *order, uint32_t stage,
					       uint32_t event, uint32_t flags)
{
	return flags & PROF_INFO_ESTIMATED
		       ? NULL
		       : profi_spot_group_of(&order->spots[PROFI_HOT_SPOT], stage, event);
}

/* Hot spots are an event's, so each of its paths is divided among them alike. */
static void put_own_time(struct profi_sink *sink, struct profi_sink *stack,
			 const struct profi_order *order, const struct profi_spot_group *group,
			 uint64_t own_ns)
{
	const struct profi_spot *spots = order->spots[PROFI_HOT_SPOT].spots;
	uint64_t left_ns = own_ns, done_ns = 0;

	for (uint32_t i = group ? group->first : 0; group && group->ns && i < group->end; i++) {
		uint64_t was_left_ns = left_ns;

		done_ns += spots[i].figures.ns;
		left_ns = profi_min(left_ns, profi_whole((double)own_ns *
							 (double)profi_since(group->ns, done_ns) /
							 (double)group->ns));
		profi_put_char(stack, ';');
		put_frame(stack, profi_spot_name(order->profile, &spots[i]), 0);
		profi_put(stack, " " SAMPLED);
		put_line(sink, stack, was_left_ns - left_ns);
		pop_frame(stack);
	}
	put_line(sink, stack, left_ns);
}

static void put_stage(struct profi_sink *sink, struct profi_sink *stack,
		      const struct profi_order *order, uint32_t s, const uint64_t *own_ns)
{
	const struct profi_stage_view *stage = &order->stages[s];
	uint32_t depth = 0, id = profi_strings_find(&order->profile->strings, stage->name);

	stack->length = 0;
	put_frame(stack, stage->name, stage->total->flags);
	put_own_time(sink, stack, order, spots_of(order, id, PROFI_NONE, stage->total->flags),
		     own_ns[order->profile->paths.count + s]);
	for (uint32_t i = stage->first_node; i < stage->end_node && !sink->error; i++) {
		const struct profi_path *path = profi_order_path(order, i);

		profi_order_prefetch_path(order, i);
		for (; depth > order->nodes[i].depth; depth--)
			pop_frame(stack);
		profi_put_char(stack, ';');
		put_frame(stack, profi_text(order->profile, path->name), path->flags);
		depth++;
		put_own_time(sink, stack, order, spots_of(order, id, path->name, path->flags),
			     own_ns[i]);
	}
}

int profi_write_folded(struct profi_sink *sink, const struct profi_order *order)
{
	struct profi_sink stack;
	uint64_t *own_ns = profi_flame_own_ns(order);
	int error = own_ns ? profi_sink_open(&stack, -1) : -ENOMEM;

	for (uint32_t i = 0; !error && i < order->stage_count; i++)
		put_stage(sink, &stack, order, i, own_ns);
	profi_free(own_ns);
	return error ? error : profi_sink_close(&stack);
}
