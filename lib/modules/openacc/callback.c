/* SPDX-License-Identifier: MIT */
/*
 * Pairing the runtime's starts and ends, as events of the calling thread.
 *
 * libgomp holds its locks while it calls back, so nothing here may call an acc_ function.
 */
#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/guard.h"
#include "modules/openacc/module.h"

#define KIND(label, name, shape)                                                            \
	{                                                                                   \
		"acc " label, acc_ev_##name##_start, acc_ev_##name##_end, PROFI_ACC_##shape \
	}

static const struct profi_acc_kind kinds[] = {
	KIND("compute", compute_construct, CONSTRUCT),
	KIND("enter data", enter_data, CONSTRUCT),
	KIND("exit data", exit_data, CONSTRUCT),
	KIND("update", update, CONSTRUCT),
	KIND("wait", wait, CONSTRUCT),
	KIND("launch", enqueue_launch, LAUNCH),
	KIND("upload", enqueue_upload, TRANSFER),
	KIND("download", enqueue_download, TRANSFER),
	KIND("device init", device_init, DEVICE),
	KIND("device shutdown", device_shutdown, DEVICE),
};

enum {
	KINDS = sizeof kinds / sizeof *kinds,
};

struct pair {
	const struct profi_acc_kind *kind;
	prof_event_t event; /* 0 if its name was refused */
	uint64_t start_ns;  /* of a transfer */
};

/* A thread's open pairs. The runtime's tool_info will not do: all tools share it. */
struct pairs {
	struct profi_own_work work;
	unsigned count;
	struct pair open[KINDS]; /* no kind nests in itself */
};

static pthread_key_t pairs_key;
static bool has_key;

static struct pairs *own_pairs(struct prof_impl_log *log)
{
	struct pairs *pairs = pthread_getspecific(pairs_key);

	if (pairs)
		return pairs;
	pairs = calloc(1, sizeof *pairs);
	if (pairs && pthread_setspecific(pairs_key, pairs) == 0) {
		pairs->work.log = log;
		return pairs;
	}
	free(pairs);
	profi_core()->module_problem(PROFI_OUT_OF_MEMORY, "OpenACC", "a callback is dropped");
	return NULL;
}

static struct pair *open_pair(struct pairs *pairs, const struct profi_acc_kind *kind)
{
	for (unsigned i = pairs->count; i-- > 0;)
		if (pairs->open[i].kind == kind)
			return &pairs->open[i];
	return NULL;
}

static void stop_innermost(struct pairs *pairs)
{
	prof_event_t event = pairs->open[--pairs->count].event;

	if (event)
		PROFI_APART(&pairs->work, prof_impl_event_stop(event, NULL, 0));
}

/* Stops the pairs from this one inwards, whose ends can no longer come. */
static void abandon_from(struct pairs *pairs, const struct pair *first)
{
	while (pairs->open + pairs->count > first) {
		profi_uncounted(pairs->open[pairs->count - 1].kind->label,
				"the runtime sent a start and no end; the call is cut off "
				"at a later callback, so its time is too long");
		stop_innermost(pairs);
	}
}

static void on_start(struct pairs *pairs, const struct profi_acc_kind *kind,
		     const acc_prof_info *info, const acc_event_info *detail,
		     const struct profi_acc_caller *caller)
{
	struct pair *pair = open_pair(pairs, kind);
	prof_event_t event;

	if (pair)
		abandon_from(pairs, pair);
	/* The steps of a construct need no place of their own: the tree has them under it. */
	event = profi_acc_event(kind, info, detail, pairs->count ? NULL : caller);
	pair = &pairs->open[pairs->count++];
	*pair = (struct pair){kind, event, 0};
	if (event)
		PROFI_APART(&pairs->work, prof_impl_event_start(event, NULL, 0));
	if (kind->shape == PROFI_ACC_TRANSFER)
		pair->start_ns = profi_monotonic_ns();
}

/* Each runtime has its own acc_async_sync, and gcc's async without a value is NVIDIA's sync. */
static bool is_synchronous(const acc_prof_info *info, const acc_api_info *api)
{
	enum {
		GCC_VENDOR = -1,
		GCC_SYNC = -2,
		OTHERS_SYNC = -1
	};

	if (!PROFI_ACC_HAS(info, async))
		return false;
	if (!api || !PROFI_ACC_HAS(api, vendor))
		return info->async == acc_async_sync;
	return info->async == GCC_SYNC || (info->async == OTHERS_SYNC && api->vendor != GCC_VENDOR);
}

/* The callbacks bracket the enqueue, which lasts as long as the transfer only if the host waits. */
static void record_transfer(const struct pair *pair, const acc_event_info *detail, bool is_timed)
{
	uint64_t end_ns = is_timed ? profi_monotonic_ns() : pair->start_ns;
	const char *name = prof_event_name(pair->event);

	if (!detail || !PROFI_ACC_HAS(&detail->data_event, bytes)) {
		profi_uncounted(name, "the runtime did not give the size of a transfer");
		return;
	}
	if (!is_timed)
		profi_core()->module_problem(
			PROFI_DEVICE_UNTIMED, name,
			"the runtime does not say when an async transfer ends; "
			"its bytes count and its device time does not");
	prof_device_record(name, pair->start_ns, end_ns, 0, detail->data_event.bytes);
}

static void on_end(struct pairs *pairs, const struct profi_acc_kind *kind,
		   const acc_prof_info *info, const acc_event_info *detail, const acc_api_info *api)
{
	const struct pair *pair = open_pair(pairs, kind);

	if (!pair) {
		profi_uncounted(kind->label, "the runtime sent an end and no start on the "
					     "same thread; it is ignored");
		return;
	}
	abandon_from(pairs, pair + 1);
	if (kind->shape == PROFI_ACC_TRANSFER && pair->event)
		record_transfer(pair, detail, is_synchronous(info, api));
	stop_innermost(pairs);
}

static void dispatch(struct pairs *pairs, const acc_prof_info *info, const acc_event_info *detail,
		     const acc_api_info *api, const struct profi_acc_caller *caller)
{
	if (info->event_type == acc_ev_runtime_shutdown)
		abandon_from(pairs, pairs->open);
	for (size_t i = 0; i < KINDS; i++) {
		if (info->event_type == kinds[i].start)
			on_start(pairs, &kinds[i], info, detail, caller);
		else if (info->event_type == kinds[i].end)
			on_end(pairs, &kinds[i], info, detail, api);
	}
}

/* Cray's acc_device_t has 64 bits. That puts a queue's number where the header has a string. */
static bool has_other_layout(const acc_prof_info *info)
{
	return info->valid_bytes > (int)sizeof *info && (uintptr_t)info->src_file + 4096 < 65536;
}

static void callback(acc_prof_info *info, acc_event_info *detail, acc_api_info *api)
{
	PROFI_KEEP_ERRNO();
	const struct profi_acc_caller caller = {(uintptr_t)__builtin_return_address(0),
						(uintptr_t)__builtin_frame_address(0)};
	struct prof_impl_log *log = info ? profi_self() : NULL;
	struct pairs *pairs = log ? own_pairs(log) : NULL;
	PROFI_OWN_WORK_IN(pairs ? &pairs->work : NULL);

	if (pairs && has_other_layout(info)) {
		const acc_prof_info head = {.event_type = info->event_type,
					    .valid_bytes = offsetof(acc_prof_info, version)};

		dispatch(pairs, &head, detail, NULL, &caller);
	} else if (pairs) {
		dispatch(pairs, info, detail, api, &caller);
	}
}

static void make_key(void)
{
	has_key = pthread_key_create(&pairs_key, free) == 0;
}

static void register_callback(acc_prof_reg reg)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, make_key);
	if (!has_key) {
		profi_uncounted("OpenACC", "the process has no thread-specific key left");
		return;
	}
	for (size_t i = 0; i < KINDS; i++) {
		reg(kinds[i].start, callback, acc_reg);
		reg(kinds[i].end, callback, acc_reg);
	}
	reg(acc_ev_runtime_shutdown, callback, acc_reg);
}

/* One copy is elected, so that to link the module and to load it too counts once. */
void profi_acc_attach(acc_prof_reg reg)
{
	PROFI_GUARDED();
	static void (*const own)(acc_prof_reg) = register_callback;
	static const void *known;
	__typeof__(own) *elected = profi_elect_module("OpenACC", (const void *)&own, &known);

	(*elected)(reg);
}
