/* SPDX-License-Identifier: MIT */
/* Bare system calls throughout: the C library's may allocate, and programs may wrap them. */
#include "services/hotspots/source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/process/apart.h"
#include "base/system.h"
#include "core/state/lock.h"
#include "services/hotspots/perf.h"

enum {
	NS_PER_S = 1000000000,
	RING_BYTES = 64 << 10,
	LARGE_RING_BYTES = 256 << 10,
	LARGE_RING_PERIOD_NS = 2000000,
	PROBE_MS = 1000,
	TO_THREAD = 4, /* SIGEV_THREAD_ID, which not every C library has */
};

/* A perf event's clock is not that of the process's time namespace. */
static uint64_t clock_offset_ns;

static void ask_for_event(void *unused)
{
	(void)unused;
	syscall(SYS_perf_event_open, NULL, 0, -1, -1, 0);
}

bool profi_sources_prepare(void)
{
	char text[128], *at = text + strlen("monotonic");

	if (profi_read_kernel_file("/proc/self/timens_offsets", text, sizeof text) >
	    strlen("monotonic")) {
		clock_offset_ns = (uint64_t)strtoll(at, &at, 10) * NS_PER_S;
		clock_offset_ns += strtoull(at, NULL, 10);
	}
	return !profi_has_system_call_filter() || profi_is_traced() ||
	       profi_apart(ask_for_event, NULL, PROBE_MS);
}

/*
 * It advances only at a tick that finds the thread in its own code. So its signal interrupts no
 * system call, and time in the kernel gets no samples.
 */
static clockid_t user_clock_of(pid_t thread_id)
{
	const unsigned user_time = 1, of_thread = 4;

	return (clockid_t)(~(unsigned)thread_id << 3 | of_thread | user_time);
}

static uint64_t user_ns_of(pid_t thread_id)
{
	struct timespec used = {0};

	clock_gettime(user_clock_of(thread_id), &used);
	return (uint64_t)used.tv_sec * NS_PER_S + (uint64_t)used.tv_nsec;
}

uint64_t profi_source_unaccounted_ns(const struct profi_source *source)
{
	return profi_since(user_ns_of(source->thread_id), source->accounted_ns);
}

static int create_timer(struct profi_source *source)
{
	union {
		struct {
			union sigval value;
			int number, how;
			pid_t thread_id;
		} fields;
		struct sigevent whole;
	} event = {{{.sival_ptr = source}, PROFI_SAMPLE_SIGNAL, TO_THREAD, source->thread_id}};

	source->has_timer = syscall(SYS_timer_create, user_clock_of(source->thread_id), &event,
				    &source->timer) == 0;
	return source->has_timer ? 0 : -errno;
}

static void arm(const struct profi_source *source, uint64_t first_ns, uint64_t interval_ns)
{
	const long times[] = {(long)(interval_ns / NS_PER_S), (long)(interval_ns % NS_PER_S),
			      (long)(first_ns / NS_PER_S), (long)(first_ns % NS_PER_S)};

	if (source->has_timer)
		syscall(SYS_timer_settime, source->timer, 0, times, NULL);
}

static void postpone_signal(struct profi_source *source)
{
	uint64_t half_full_ns =
		source->ring_bytes / sizeof(struct profi_perf_record) / 2 * source->period_ns;

	source->read_when_armed = source->unread.read;
	arm(source, half_full_ns, half_full_ns);
}

/* A user may lock only so much memory. */
static int map_ring(struct profi_source *source, int fd)
{
	const size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
	size_t bytes = source->period_ns < LARGE_RING_PERIOD_NS ? LARGE_RING_BYTES : RING_BYTES;

	for (; bytes >= page_size; bytes /= 4) {
		void *page =
			mmap(NULL, page_size + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

		if (page != MAP_FAILED) {
			source->page = page;
			source->ring_bytes = bytes;
			return 0;
		}
	}
	return -errno;
}

/* The mapping keeps the event alive, so the program finds no descriptor of prof's. */
int profi_source_open_event(struct profi_source *source)
{
	struct profi_perf_event event = {.type = PROFI_PERF_SOFTWARE,
					 .size = sizeof event,
					 .config = PROFI_PERF_TASK_CLOCK,
					 .period = source->period_ns,
					 .contents = PROFI_PERF_WITH_ADDRESS | PROFI_PERF_WITH_TIME,
					 .excludes_kernel = 1,
					 .excludes_hypervisor = 1,
					 .uses_clock = 1,
					 .clock = CLOCK_MONOTONIC};
	int fd = (int)syscall(SYS_perf_event_open, &event, source->thread_id, -1, -1,
			      PROFI_PERF_CLOSE_ON_EXEC);
	int error = fd < 0 ? -errno : map_ring(source, fd);

	if (fd >= 0)
		syscall(SYS_close, fd);
	if (error)
		return error;
	source->unread.written = &source->page->head;
	source->accounted_ns = user_ns_of(source->thread_id);
	create_timer(source);
	postpone_signal(source);
	return 0;
}

/* With the first sample at a random moment, a thread that is over within a period has its chance.
 */
int profi_source_open_timer(struct profi_source *source)
{
	int error = create_timer(source);

	if (error)
		return error;
	source->unread.written = &source->timer_written;
	source->accounted_ns = user_ns_of(source->thread_id);
	arm(source, 1 + profi_hash_mix(0, profi_monotonic_ns()) % source->period_ns,
	    source->period_ns);
	return 0;
}

void profi_source_stop_timer(struct profi_source *source)
{
	if (source->has_timer)
		syscall(SYS_timer_delete, source->timer);
	source->has_timer = false;
}

void profi_source_close(struct profi_source *source)
{
	profi_source_stop_timer(source);
	if (source->page)
		munmap(source->page, (size_t)sysconf(_SC_PAGESIZE) + source->ring_bytes);
	memset(source, 0, offsetof(struct profi_source, timer_samples));
}

static uintptr_t interrupted_address(const ucontext_t *context)
{
#if defined(__x86_64__)
	return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
	return (uintptr_t)context->uc_mcontext.pc;
#else
	return (void)context, 0;
#endif
}

/* A timer fires at most once a tick. After many ticks, the signal was blocked in some other code.
 */
bool profi_source_note_signal(struct profi_source *source, const siginfo_t *info,
			      const void *context)
{
	const uint64_t longest_tick_ns = 10000000;
	uint64_t waiting = source->timer_written - PROFI_LOAD(source->unread.read);
	uint64_t late_ns = (uint64_t)info->si_overrun * source->period_ns;

	if (source->page || waiting == PROFI_TIMER_SAMPLES)
		return true;
	source->timer_samples[source->timer_written % PROFI_TIMER_SAMPLES] =
		(struct profi_code_sample){
			late_ns > 2 * longest_tick_ns ? 0 : interrupted_address(context),
			profi_monotonic_ns(), source->period_ns + late_ns};
	PROF_IMPL_STORE(source->timer_written, source->timer_written + 1);
	return waiting >= PROFI_TIMER_SAMPLES / 2;
}

/* Records are whole words, and may wrap round. */
static struct profi_perf_record record_at(const struct profi_source *source, uint64_t position)
{
	const char *ring = (const char *)source->page + source->page->ring_offset;
	struct profi_perf_record record;

	for (size_t at = 0; at < sizeof record; at += sizeof(uint64_t))
		memcpy((char *)&record + at, ring + (position + at) % source->ring_bytes,
		       sizeof(uint64_t));
	return record;
}

/* Gives false for a record of another kind. */
static bool read_one(const struct profi_source *source, uint64_t *position,
		     struct profi_code_sample *sample)
{
	struct profi_perf_record record;

	if (!source->page) {
		*sample = source->timer_samples[(*position)++ % PROFI_TIMER_SAMPLES];
		return true;
	}
	record = record_at(source, *position);
	*position += profi_max(record.size, sizeof(uint64_t));
	*sample = (struct profi_code_sample){(uintptr_t)record.address,
					     record.moment_ns + clock_offset_ns, source->period_ns};
	return record.type == PROFI_PERF_SAMPLE;
}

void profi_source_read(struct profi_source *source,
		       void (*take)(const struct profi_code_sample *sample, void *arg), void *arg)
{
	uint64_t position = source->unread.read, end = PROFI_LOAD(*source->unread.written);
	bool was_full = source->page &&
			end - position > source->ring_bytes - 4 * sizeof(struct profi_perf_record);
	struct profi_code_sample sample;

	while (position < end) {
		if (read_one(source, &position, &sample)) {
			source->accounted_ns += sample.ns;
			take(&sample, arg);
		}
	}
	if (was_full) {
		sample = (struct profi_code_sample){0, profi_monotonic_ns(),
						    profi_source_unaccounted_ns(source)};
		source->accounted_ns += sample.ns;
		take(&sample, arg);
	}
	/* Last: until then, a STOP on the thread waits, and its calls stay open. */
	PROF_IMPL_STORE(source->unread.read, end);
	if (!source->page)
		return;
	PROF_IMPL_STORE(source->page->tail, end);
	if (end - source->read_when_armed > source->ring_bytes / 8)
		postpone_signal(source);
}
