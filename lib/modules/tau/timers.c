/* SPDX-License-Identifier: MIT */
/* TAU's timers by name, for programs in C and in Fortran. */
#include "modules/ranges.h"

#pragma GCC visibility push(default)
void Tau_start(const char *name);
void Tau_stop(const char *name);

/* Older compilers pass the length as an int, and the low half of a size_t reads the same. */
void tau_start_(const char *name, int length);
void tau_stop_(const char *name, int length);
#pragma GCC visibility pop

static struct profi_labels timers = {
	.tool = "TAU", .class_name = "tau", .others = "(other TAU timers)"};

static prof_event_t timer_named(struct profi_ranges *ranges, const char *name)
{
	return profi_event_of(profi_ranges_label(ranges, &timers, NULL, name));
}

static void start(const char *name)
{
	struct profi_ranges *ranges = profi_ranges();

	if (ranges)
		profi_range_start(ranges, timer_named(ranges, name));
}

static void stop(const char *name)
{
	struct profi_ranges *ranges = profi_ranges();

	if (ranges)
		profi_range_stop(ranges, timer_named(ranges, name));
}

static void with_fortran_name(void (*call)(const char *name), const char *padded, int size)
{
	size_t length = size > 0 ? strnlen(padded, (size_t)size) : 0;
	char buffer[256], *name;

	while (length && padded[length - 1] == ' ')
		length--;
	name = prof_impl_text_copy(buffer, sizeof buffer, padded, length);
	if (name)
		call(name);
	else
		profi_labels_lack_memory(&timers);
	if (name != buffer)
		prof_impl_text_free(name);
}

void Tau_start(const char *name)
{
	start(name);
}

void Tau_stop(const char *name)
{
	stop(name);
}

void tau_start_(const char *name, int length)
{
	with_fortran_name(start, name, length);
}

void tau_stop_(const char *name, int length)
{
	with_fortran_name(stop, name, length);
}
