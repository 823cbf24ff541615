/* SPDX-License-Identifier: MIT */
#include "base/process/resident.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/numbers.h"
#include "base/process/stack.h"
#include "base/system.h"

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define HAS_ONE_THREAD __libc_single_threaded
#else
#define HAS_ONE_THREAD false
#endif

enum {
	USUAL_DESCRIPTOR_LIMIT = 1024,

	/*
	 * The program may close prof's descriptor and get its number. So prof's is known by its
	 * signal for ready input: one that no program would choose, and that is never sent.
	 */
	MARK = SIGCONT,
};

/* Each is one word, so that no thread or signal handler finds it half changed. */
static uint64_t kept;      /* the code_pages in the high half, a descriptor of statm in the low */
static uint64_t last_peak; /* the page faults so far in the high half, pages in the low */
static bool is_peak_own;   /* getrusage's, which at first may be that of the program before exec */

static uint64_t number_at(const char **text)
{
	const char *at = *text;
	uint64_t number = 0;

	while (*at == ' ' || *at == '\t')
		at++;
	for (; *at >= '0' && *at <= '9'; at++)
		number = 10 * number + (uint64_t)(*at - '0');
	*text = at;
	return number;
}

/* 0 if the line is missing or cut short. */
static uint64_t bytes_after(const char *status, const char *label)
{
	const char *at = strstr(status, label);
	uint64_t kib;

	if (!at)
		return 0;
	at += strlen(label);
	kib = number_at(&at);
	return *at == ' ' ? kib << 10 : 0;
}

static void read_status(void *arg)
{
	struct profi_memory *memory = arg;
	char status[4096];

	/* The process's own file has no figures once the main thread has ended. */
	if (!profi_read_kernel_file("/proc/thread-self/status", status, sizeof status))
		profi_read_kernel_file("/proc/self/status", status, sizeof status);
	memory->resident_bytes = bytes_after(status, "\nVmRSS:");
	memory->peak_bytes = profi_max(bytes_after(status, "\nVmHWM:"), memory->resident_bytes);
}

bool profi_memory_read_slowly(struct profi_memory *memory)
{
	profi_on_spare_stack(read_status, memory);
	return memory->resident_bytes != 0;
}

/* Both are 0 if the file is not a statm, or the main thread has ended. */
struct statm {
	uint64_t resident_pages;
	uint32_t code_pages; /* which never changes */
};

/* Bare system calls, here and below: libc's are points of cancellation, and I/O tools wrap them. */
static struct statm read_statm(long fd)
{
	char text[96] = "";
	const char *at = text;
	uint64_t fields[7];

	/* The offset takes up to three words, by the processor. */
	syscall(SYS_pread64, fd, text, sizeof text - 1, 0L, 0L, 0L);
	for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
		fields[i] = number_at(&at);
	if (*at != '\n' || at[1] || fields[4] || fields[6])
		return (struct statm){0};
	return (struct statm){fields[1], (uint32_t)fields[3]};
}

static bool is_still_open(uint64_t file)
{
	return file && syscall(SYS_fcntl, (long)(uint32_t)file, F_GETSIG) == MARK;
}

/* With a number far above those that a program is usually given. Negative on failure. */
static long open_statm(void)
{
	long low = syscall(SYS_openat, AT_FDCWD, "/proc/self/statm", O_RDONLY | O_CLOEXEC), fd = -1;
	struct rlimit limit;

	if (low < 0)
		return -1;
	if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && syscall(SYS_fcntl, low, F_SETSIG, MARK) == 0)
		fd = syscall(SYS_fcntl, low, F_DUPFD_CLOEXEC,
			     (long)profi_min(limit.rlim_cur, USUAL_DESCRIPTOR_LIMIT) * 7 / 8 + 3);
	syscall(SYS_close, low);
	return fd;
}

/* 0 if there is no quick way. The file's contents show that it is prof's, which saves a call. */
static uint64_t resident_pages(void)
{
	uint64_t file = __atomic_load_n(&kept, __ATOMIC_RELAXED);
	struct statm statm = file ? read_statm((long)(uint32_t)file) : (struct statm){0};
	uint64_t opened;
	long fd;

	if (statm.resident_pages && statm.code_pages == file >> 32)
		return statm.resident_pages;
	fd = is_still_open(file) ? -1 : open_statm();
	if (fd < 0)
		return 0;
	statm = read_statm(fd);
	opened = (uint64_t)statm.code_pages << 32 | (uint64_t)fd;
	/* Another thread may have been first. */
	if (!__atomic_compare_exchange_n(&kept, &file, opened, false, __ATOMIC_RELAXED,
					 __ATOMIC_RELAXED) &&
	    file != opened)
		syscall(SYS_close, fd);
	return statm.resident_pages;
}

void profi_memory_leave_parent(void)
{
	if (is_still_open(kept))
		syscall(SYS_close, (long)(uint32_t)kept);
	kept = last_peak = 0;
}

bool profi_memory_read(struct profi_memory *memory)
{
	PROFI_KEEP_ERRNO();
	const uint64_t page_bytes = getauxval(AT_PAGESZ), pages = resident_pages();
	const bool is_own = __atomic_load_n(&is_peak_own, __ATOMIC_RELAXED);
	const uint64_t last = __atomic_load_n(&last_peak, __ATOMIC_RELAXED);
	struct rusage usage;
	uint64_t usage_peak_bytes;
	uint32_t faults;

	/* Both have the peak of the process, but for its faults the kernel visits every thread. */
	if (!pages ||
	    getrusage(is_own || HAS_ONE_THREAD ? RUSAGE_THREAD : RUSAGE_SELF, &usage) != 0)
		return profi_memory_read_slowly(memory);
	usage_peak_bytes = (uint64_t)usage.ru_maxrss << 10;
	faults = (uint32_t)usage.ru_minflt + (uint32_t)usage.ru_majflt;
	memory->resident_bytes = pages * page_bytes;
	if (is_own) {
		memory->peak_bytes = profi_max(usage_peak_bytes, memory->resident_bytes);
		return true;
	}
	/* Without a page fault, nothing has come and gone. */
	if (faults == last >> 32 && pages <= (uint32_t)last) {
		memory->peak_bytes = (uint32_t)last * page_bytes;
		return true;
	}
	if (!profi_memory_read_slowly(memory))
		return false;
	if (memory->peak_bytes >= usage_peak_bytes)
		__atomic_store_n(&is_peak_own, true, __ATOMIC_RELAXED);
	else if (memory->peak_bytes / page_bytes <= UINT32_MAX)
		__atomic_store_n(&last_peak,
				 (uint64_t)faults << 32 | memory->peak_bytes / page_bytes,
				 __ATOMIC_RELAXED);
	return true;
}
