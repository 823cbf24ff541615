/* SPDX-License-Identifier: MIT */
/* Target regions, their data operations and their maps, as the host sees them. */
#include <time.h>

#include "ompt/tool.h"

static const char *target_name(ompt_target_t kind)
{
	switch (kind) {
	case ompt_target_enter_data:
	case ompt_target_enter_data_nowait:
		return "target enter data";
	case ompt_target_exit_data:
	case ompt_target_exit_data_nowait:
		return "target exit data";
	case ompt_target_update:
	case ompt_target_update_nowait:
		return "target update";
	default:
		return "target";
	}
}

static void target(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
		   ompt_data_t *task, ompt_data_t *target_task, ompt_data_t *data, const void *code)
{
	(void)device, (void)task, (void)target_task, (void)data;
	profi_ompt_bracket(endpoint, PROFI_OMPT_TARGET, target_name(kind), code);
}

static void submit(ompt_scope_endpoint_t endpoint, ompt_data_t *data, ompt_id_t *id, unsigned teams)
{
	(void)data, (void)id, (void)teams;
	profi_ompt_bracket(endpoint, PROFI_OMPT_OPERATION, "submit", NULL);
}

/* These bytes are not moved, so they stay out of the events' figures and have a running total. */
static void add_to_total(const struct profi_ompt_thread *thread, const char *name, size_t bytes)
{
	struct profi_ompt_site *site = profi_ompt_site(thread->scope, name, NULL);

	if (site && site->event)
		profi_core()->note_level(prof_event_name(site->event),
					 __atomic_add_fetch(&site->bytes, bytes, __ATOMIC_RELAXED));
}

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static const char to_device[] = "copy to device", from_device[] = "copy from device",
		  allocation[] = "device alloc";

static const char *operation_name(ompt_target_data_op_t kind)
{
	switch (kind) {
	case ompt_target_data_alloc:
	case ompt_target_data_alloc_async:
		return allocation;
	case ompt_target_data_transfer_to_device:
	case ompt_target_data_transfer_to_device_async:
		return to_device;
	case ompt_target_data_transfer_from_device:
	case ompt_target_data_transfer_from_device_async:
		return from_device;
	case ompt_target_data_delete:
	case ompt_target_data_delete_async:
		return "device free";
	case ompt_target_data_associate:
		return "device associate";
	case ompt_target_data_disassociate:
		return "device disassociate";
	default:
		return "device operation";
	}
}

static void operation(ompt_scope_endpoint_t endpoint, ompt_data_t *target_task, ompt_data_t *data,
		      ompt_id_t *id, ompt_target_data_op_t kind, void *source, int source_device,
		      void *destination, int destination_device, size_t bytes, const void *code)
{
	struct profi_ompt_thread *thread = profi_ompt_thread();
	const char *name = operation_name(kind);
	struct profi_ompt_frame *frame;

	(void)target_task, (void)data, (void)id, (void)source, (void)source_device;
	(void)destination, (void)destination_device, (void)code;
	if (!thread)
		return;
	if (endpoint & ompt_scope_begin)
		profi_ompt_bracket(ompt_scope_begin, PROFI_OMPT_OPERATION, name, NULL);
	frame = profi_ompt_find(thread, PROFI_OMPT_OPERATION);
	if (frame && endpoint & ompt_scope_begin)
		frame->start = now_ns();
	if (!frame || !(endpoint & ompt_scope_end))
		return;
	if (frame->event && (name == to_device || name == from_device))
		prof_device_record(prof_event_name(frame->event), frame->start, now_ns(), 0, bytes);
	else if (name == allocation)
		add_to_total(thread, name, bytes);
	profi_ompt_end(thread, frame);
}

static const char *map_name(unsigned flags)
{
	if (flags & ompt_target_map_flag_to)
		return flags & ompt_target_map_flag_from ? "map tofrom" : "map to";
	if (flags & ompt_target_map_flag_from)
		return "map from";
	if (flags & ompt_target_map_flag_delete)
		return "map delete";
	return flags & ompt_target_map_flag_release ? "map release" : "map alloc";
}

static void map(ompt_data_t *data, unsigned count, void **host, void **device, size_t *bytes,
		unsigned *flags, const void *code)
{
	const struct profi_ompt_thread *thread = profi_ompt_thread();

	(void)data, (void)host, (void)device, (void)code;
	for (unsigned i = 0; thread && i < count; i++) {
		const char *name = map_name(flags[i]);

		profi_ompt_bracket(ompt_scope_beginend, PROFI_OMPT_OPERATION, name, NULL);
		add_to_total(thread, name, bytes[i]);
	}
}

bool profi_ompt_watch_targets(ompt_set_callback_t set)
{
	PROFI_OMPT_SET(set, target_submit_emi, target_submit_emi, submit);
	PROFI_OMPT_SET(set, target_data_op_emi, target_data_op_emi, operation);
	PROFI_OMPT_SET(set, target_map_emi, target_map_emi, map);
	return PROFI_OMPT_SET(set, target_emi, target_emi, target) > ompt_set_impossible;
}
