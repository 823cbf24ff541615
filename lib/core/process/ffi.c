/* SPDX-License-Identifier: MIT */
/*
 * The functions of prof_ffi.h. They are an archive member of their own, so a C program that has
 * its own prof_start still links.
 */
#include <prof_ffi.h>

void prof_start(const char *name)
{
	prof_impl_start(NULL, name, NULL, 0);
}

void prof_stop(const char *name)
{
	prof_impl_stop(NULL, name, NULL, 0);
}

void prof_event_start(prof_event_t event)
{
	prof_impl_event_start(event, NULL, 0);
}

void prof_event_stop(prof_event_t event)
{
	prof_impl_event_stop(event, NULL, 0);
}

void prof_attr_begin(const char *key, const char *value)
{
	prof_impl_attr_begin(key, value, NULL, 0);
}

void prof_attr_end(const char *key)
{
	prof_impl_attr_end(key, NULL, 0);
}

void prof_stage_push(const char *name)
{
	prof_impl_stage_push(name, NULL, 0);
}

void prof_stage_pop(void)
{
	prof_impl_stage_pop(NULL, 0);
}

void prof_flops(double flops)
{
	prof_impl_flops(flops, NULL, 0);
}

void prof_bytes(int64_t bytes)
{
	prof_impl_bytes(bytes, NULL, 0);
}
