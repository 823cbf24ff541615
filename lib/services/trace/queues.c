/* SPDX-License-Identifier: MIT */
#include "services/trace/queues.h"

#include "base/guard.h"
#include "services/trace/exporter.h"

struct profi_queues profi_queues;

/* Those beyond the limit share the last place. */
static uint16_t number_of(const void *queue)
{
	struct profi_queues *queues = &profi_queues;
	uint16_t number = 1;

	while (number <= queues->count && queues->handles[number] != queue)
		number++;
	if (number == PROFI_MAX_QUEUES)
		return PROFI_MAX_QUEUES - 1;
	if (number > queues->count) {
		queues->count = number;
		queues->handles[number] = queue;
		queues->offsets_ns[number] = INT64_MAX;
	}
	return number;
}

static void tighten(int64_t *offset_ns, uint64_t host_ns, uint64_t device_ns)
{
	if ((int64_t)(host_ns - device_ns) < *offset_ns)
		*offset_ns = (int64_t)(host_ns - device_ns);
}

/* Times that can be this run's on CLOCK_MONOTONIC are taken as such. Other work has just ended. */
static uint64_t start_without_queue(const struct profi_device_work *work, uint64_t now_ns)
{
	if (work->start_ns >= profi_trace.start_ns && work->end_ns <= now_ns)
		return work->start_ns;
	return profi_since(now_ns, work->end_ns - work->start_ns);
}

static struct profi_record place(const struct profi_ticket *ticket,
				 const struct profi_device_work *work)
{
	struct profi_record record = {work->start_ns, work->end_ns - work->start_ns,
				      (uint32_t)ticket->event->id, PROFI_RECORD_DEVICE, 0};
	uint64_t now_ns = profi_monotonic_ns();

	if (!work->queue) {
		record.start = start_without_queue(work, now_ns);
		return record;
	}
	/* prof hears of a command after it is queued, and of its times after it has ended. */
	record.detail = number_of(work->queue);
	if (work->queued_ns != work->start_ns)
		tighten(&profi_queues.offsets_ns[record.detail], ticket->opened_ns,
			work->queued_ns);
	tighten(&profi_queues.offsets_ns[record.detail], now_ns, work->end_ns);
	return record;
}

void profi_queues_record(const struct profi_ticket *ticket, const struct profi_device_work *work,
			 bool is_refund)
{
	PROFI_KEEP_ERRNO();
	const struct profi_exporter *exporter = profi_trace.exporter;
	struct profi_record record;
	struct profi_buffer *buffer;

	if (!profi_trace.keeps_records)
		return;
	record = place(ticket, work);
	if (!profi_queues.buffer)
		profi_queues.buffer = profi_buffer_create();
	buffer = profi_queues.buffer;
	if (!buffer)
		return;
	profi_buffer_follow_reset(buffer);
	if (is_refund)
		record.kind = PROFI_RECORD_REFUND;
	if (profi_buffer_add(buffer, record,
			     exporter->bytes.command + exporter->name_bytes(ticket->event->text),
			     UINT64_MAX)) {
		buffer->head.slices += !is_refund;
		profi_buffer_flush(buffer, profi_own_log());
	} else if (!is_refund) {
		buffer->head.dropped++;
	} else if (buffer->head.dropped) {
		buffer->head.dropped--;
	}
}
