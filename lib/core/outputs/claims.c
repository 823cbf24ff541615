/* SPDX-License-Identifier: MIT */
/*
 * A program that has ended shows in its file, which is newer than the prof run. One that is still
 * there holds a name among the kernel's abstract sockets: only one can have it, and unlike a lock
 * file it goes with the process, however that ends. The socket never listens.
 */
#include "core/outputs/claims.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/write.h"
#include "core/outputs/run_id.h"
#include "core/state/lock.h"

enum {
	REMEMBERED = 32,
	MOST_NAPS = 20, /* of a millisecond */
};

struct claim {
	uint64_t key;
	bool is_won;
	struct profi_descriptor socket;
};

static struct claim claims[REMEMBERED];
static unsigned claim_count;

static uint64_t ns_of(struct timespec time)
{
	return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}

/* Devices and the program's streams are written in place, so nothing there is replaced. */
static bool is_shared(const struct stat *file)
{
	struct stat stream;

	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
		if (fstat(fd, &stream) == 0 && stream.st_dev == file->st_dev &&
		    stream.st_ino == file->st_ino)
			return true;
	return !S_ISREG(file->st_mode);
}

/* False only if another process has the name. */
static bool take_name(struct claim *claim)
{
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	int first = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	int fd = first < 0 ? -1 : fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), error;

	if (first >= 0)
		close(first);
	if (fd < 0)
		return true;
	(void)snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "prof-%016llx",
		       (unsigned long long)claim->key);
	error = bind(fd, (struct sockaddr *)&address, sizeof address) ? errno : 0;
	if (error || profi_descriptor_adopt(&claim->socket, fd))
		close(fd);
	return error != EADDRINUSE;
}

/* Some file systems keep whole seconds only. */
static bool was_written_since(const char *path, uint64_t date_ns)
{
	struct stat file;

	return stat(path, &file) == 0 && file.st_size &&
	       ns_of(file.st_mtim) >= date_ns - (file.st_mtim.tv_nsec ? 0 : date_ns % 1000000000);
}

/* Files are dated by a clock that lags by up to a tick, and ours must not look older than the run.
 */
static void let_file_clock_pass(uint64_t date_ns)
{
	struct timespec now;

	for (int i = 0; i < MOST_NAPS && clock_gettime(CLOCK_REALTIME_COARSE, &now) == 0 &&
			ns_of(now) < date_ns;
	     i++)
		nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static const struct claim *settle(const char *path, const struct profi_command *command)
{
	uint64_t key = profi_hash_mix(profi_hash_bytes(path, strlen(path)),
				      (uint64_t)command->id[0] << 32 | command->id[1]);
	struct claim *claim;

	for (claim = claims; claim < claims + REMEMBERED; claim++)
		if (claim->key == key)
			return claim;
	claim = &claims[claim_count++ % REMEMBERED];
	if (claim->socket.fd)
		profi_descriptor_close(&claim->socket);
	*claim = (struct claim){.key = key};
	/* In this order: whoever had the name has written the file before letting go. */
	claim->is_won = take_name(claim) && !was_written_since(path, command->start_date_ns);
	if (claim->is_won)
		let_file_clock_pass(command->start_date_ns);
	return claim;
}

bool profi_claim_path(const char *path)
{
	const struct profi_command *command = profi_command_above();
	struct stat file;
	bool is_won;

	if (!command || (stat(path, &file) == 0 && is_shared(&file)))
		return true;
	profi_lock();
	is_won = settle(path, command)->is_won;
	profi_unlock();
	return is_won;
}
