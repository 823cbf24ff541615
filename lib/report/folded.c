/* SPDX-License-Identifier: MIT */
/* Folded stacks for flame graphs: a line for each path, with its own wall time in nanoseconds. */
#include <errno.h>
#include <prof.h>

#include "analysis/own_time.h"
#include "base/escape.h"
#include "base/heap.h"
#include "report/writer.h"

#define ESTIMATED "(estimated)"

/* Whether the tools that read this format would take a printable character for more than text. */
static bool is_syntax(const char *name, const char *at)
{
	switch (*at) {
	case ';':
	case '\\':
		return true;
	case '(':
		return strcmp(at, ESTIMATED) == 0;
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

static void put_stage(struct profi_sink *sink, struct profi_sink *stack,
		      const struct profi_order *order, uint32_t s, const uint64_t *own_ns)
{
	const struct profi_stage_view *stage = &order->stages[s];
	uint32_t depth = 0;

	stack->length = 0;
	put_frame(stack, stage->name, stage->total->flags);
	put_line(sink, stack, own_ns[order->profile->paths.count + s]);
	for (uint32_t i = stage->first_node; i < stage->end_node && !sink->error; i++) {
		const struct profi_path *path = profi_order_path(order, i);

		profi_order_prefetch_path(order, i);
		for (; depth > order->nodes[i].depth; depth--)
			pop_frame(stack);
		profi_put_char(stack, ';');
		put_frame(stack, profi_text(order->profile, path->name), path->flags);
		depth++;
		put_line(sink, stack, own_ns[i]);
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
