/* SPDX-License-Identifier: MIT */
/* Target regions, their data operations and their maps, as the host sees them. */
#include "base/clock.h"
#include "modules/ompt/module.h"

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
	PROFI_OMPT_CALLBACK();

	(void)device, (void)task, (void)target_task, (void)data;
	profi_ompt_bracket(endpoint, PROFI_OMPT_TARGET, target_name(kind), code);
}

static void submit(ompt_scope_endpoint_t endpoint, ompt_data_t *data, ompt_id_t *id, unsigned teams)
{
	PROFI_OMPT_CALLBACK();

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

/* Of OpenMP 6.0, which the header may not have. An asynchronous kind has one more bit. */
enum {
	TRANSFER = 7,
	MEMSET = 8,
	TRANSFER_RECT = 9,
	ASYNC = 16,
};

/* The host's number is negative or above all these. LLVM tells it before it has found a device. */
static int last_device = -1;

static void device_initialize(int number, const char *type, ompt_device_t *device,
			      ompt_function_lookup_t lookup, const char *documentation)
{
	int last = __atomic_load_n(&last_device, __ATOMIC_RELAXED);

	(void)type, (void)device, (void)lookup, (void)documentation;
	while (last < number && !__atomic_compare_exchange_n(&last_device, &last, number, true,
							     __ATOMIC_RELAXED, __ATOMIC_RELAXED))
		;
}

static bool is_device(int number)
{
	return number >= 0 && number <= __atomic_load_n(&last_device, __ATOMIC_RELAXED);
}

static const char to_device[] = "copy to device", from_device[] = "copy from device",
		  between_devices[] = "copy between devices", any_copy[] = "copy",
		  allocation[] = "device alloc";

static bool is_copy(const char *name)
{
	return name == to_device || name == from_device || name == between_devices ||
	       name == any_copy;
}

static const char *operation_name(int kind, int source, int destination)
{
	switch (kind & ~ASYNC) {
	case ompt_target_data_alloc:
		return allocation;
	case ompt_target_data_transfer_to_device:
		return to_device;
	case ompt_target_data_transfer_from_device:
		return from_device;
	case TRANSFER:
	case TRANSFER_RECT:
		if (is_device(source))
			return is_device(destination) ? between_devices : from_device;
		return is_device(destination) ? to_device : any_copy;
	case MEMSET:
		return "device memset";
	case ompt_target_data_delete:
		return "device free";
	case ompt_target_data_associate:
		return "device associate";
	case ompt_target_data_disassociate:
		return "device disassociate";
	default:
		return "device operation";
	}
}

static void record_copy(const struct profi_ompt_frame *frame, bool is_timed, size_t bytes)
{
	uint64_t end_ns = is_timed ? profi_monotonic_ns() : frame->start;
	const char *name = prof_event_name(frame->event);

	if (!is_timed)
		profi_core()->module_problem(PROFI_DEVICE_UNTIMED, name,
					     "the runtime does not say when this copy ends; "
					     "its bytes count and its device time does not");
	prof_device_record(name, frame->start, end_ns, 0, bytes);
}

static void operation(ompt_scope_endpoint_t endpoint, ompt_data_t *target_task, ompt_data_t *data,
		      ompt_id_t *id, ompt_target_data_op_t kind, void *source, int source_device,
		      void *destination, int destination_device, size_t bytes, const void *code)
{
	PROFI_OMPT_CALLBACK();
	struct profi_ompt_thread *thread = profi_ompt_thread();
	const char *name = operation_name((int)kind, source_device, destination_device);
	struct profi_ompt_frame *frame;

	(void)target_task, (void)data, (void)id, (void)source, (void)destination, (void)code;
	if (!thread)
		return;
	if (endpoint & ompt_scope_begin)
		profi_ompt_bracket(ompt_scope_begin, PROFI_OMPT_OPERATION, name, NULL);
	frame = profi_ompt_find(thread, PROFI_OMPT_OPERATION);
	if (frame && endpoint & ompt_scope_begin)
		frame->start = profi_monotonic_ns();
	if (!frame || !(endpoint & ompt_scope_end))
		return;
	if (frame->event && is_copy(name))
		record_copy(frame, endpoint == ompt_scope_end && !((int)kind & ASYNC), bytes);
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
	PROFI_OMPT_CALLBACK();
	const struct profi_ompt_thread *thread = profi_ompt_thread();

	(void)data, (void)host, (void)device, (void)code;
	for (unsigned i = 0; thread && i < count; i++) {
		const char *name = map_name(flags[i]);

		profi_ompt_bracket(ompt_scope_beginend, PROFI_OMPT_OPERATION, name, NULL);
		add_to_total(thread, name, bytes[i]);
	}
}

/* The callbacks of OpenMP 5.0, in which only the construct has an end. */
static void target_5_0(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
		       ompt_data_t *task, ompt_id_t id, const void *code)
{
	(void)id;
	target(kind, endpoint, device, task, NULL, NULL, code);
}

static void submit_5_0(ompt_id_t target_id, ompt_id_t id, unsigned teams)
{
	(void)target_id;
	submit(ompt_scope_beginend, NULL, &id, teams);
}

static void operation_5_0(ompt_id_t target_id, ompt_id_t id, ompt_target_data_op_t kind,
			  void *source, int source_device, void *destination,
			  int destination_device, size_t bytes, const void *code)
{
	(void)target_id;
	operation(ompt_scope_beginend, NULL, NULL, &id, kind, source, source_device, destination,
		  destination_device, bytes, code);
}

static bool watch_5_0(ompt_set_callback_t set)
{
	PROFI_OMPT_SET(set, target_submit, target_submit, submit_5_0);
	PROFI_OMPT_SET(set, target_data_op, target_data_op, operation_5_0);
	return PROFI_OMPT_SET(set, target, target, target_5_0) > ompt_set_impossible;
}

bool profi_ompt_watch_targets(ompt_set_callback_t set)
{
	PROFI_OMPT_SET(set, device_initialize, device_initialize, device_initialize);
	if (PROFI_OMPT_SET(set, target_emi, target_emi, target) <= ompt_set_impossible)
		return watch_5_0(set);
	PROFI_OMPT_SET(set, target_submit_emi, target_submit_emi, submit);
	PROFI_OMPT_SET(set, target_data_op_emi, target_data_op_emi, operation);
	PROFI_OMPT_SET(set, target_map_emi, target_map_emi, map);
	return true;
}
