/* SPDX-License-Identifier: MIT */
#include "python/extension/mailbox.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/heap.h"
#include "base/phrase.h"
#include "base/sort.h"
#include "base/system.h"
#include "base/write.h"

#define NAME "prof-workers"
#define LINK_START "/memfd:" NAME

/* A letter ends where the next mark is, so one that a kill has cut short spoils no other. */
struct envelope {
	uint32_t mark[3]; /* the mailbox's id */
	uint32_t sender[3];
	uint32_t kind;
};

static struct profi_phrase path_of(const struct profi_mailbox *box)
{
	return profi_phrase_of("/proc/%d/fd/%d", box->pid, box->fd);
}

static struct profi_phrase link_of(const struct profi_mailbox *box)
{
	struct profi_phrase link = {""};

	if (readlink(path_of(box).text, link.text, sizeof link.text - 1) < 0)
		link.text[0] = '\0';
	return link;
}

static struct profi_phrase name_of(const struct profi_mailbox *box)
{
	return profi_phrase_of(NAME "-%x-%x-%x", box->id[0], box->id[1], box->id[2]);
}

/* By now the descriptor, or even the process ID, may be another's. */
static int open_box(const struct profi_mailbox *box, int flags)
{
	int fd;

	if (!strstr(link_of(box).text, name_of(box).text))
		return -ENOENT;
	fd = open(path_of(box).text, flags | O_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

int profi_mailbox_create(struct profi_mailbox *box)
{
	static const struct profi_notice blank;
	struct profi_mailbox made = {.pid = getpid()};
	int fd, error;

	profi_random_id(made.id);
	fd = memfd_create(name_of(&made).text, MFD_CLOEXEC);
	if (fd < 0)
		return -errno;
	/* Not in the place of a standard stream that is closed. */
	made.fd = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	error = made.fd < 0 ? -errno : 0;
	if (!error && (error = profi_write_all(fd, &blank, sizeof blank)))
		close(made.fd);
	close(fd);
	if (!error)
		*box = made;
	return error;
}

struct profi_notice *profi_mailbox_notice(const struct profi_mailbox *box)
{
	int fd = open_box(box, O_RDWR);
	void *head;

	if (fd < 0)
		return NULL;
	head = mmap(NULL, sizeof(struct profi_notice), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	return head == MAP_FAILED ? NULL : head;
}

static bool read_id(struct profi_mailbox *box)
{
	struct profi_phrase link = link_of(box);
	char *at = link.text + strlen(LINK_START);

	if (strncmp(link.text, LINK_START, strlen(LINK_START)) != 0)
		return false;
	for (int word = 0; word < 3 && *at == '-'; word++)
		box->id[word] = (uint32_t)strtoul(at + 1, &at, 16);
	return true;
}

bool profi_mailbox_find(struct profi_mailbox *box, int32_t pid)
{
	DIR *folder = opendir(profi_phrase_of("/proc/%d/fd", pid).text);
	const struct dirent *entry;
	bool is_found = false;

	if (!folder)
		return false;
	while (!is_found && (entry = readdir(folder))) {
		*box = (struct profi_mailbox){.pid = pid,
					      .fd = (int32_t)strtol(entry->d_name, NULL, 10)};
		is_found = read_id(box);
	}
	closedir(folder);
	return is_found;
}

/* In one write, which the kernel keeps apart from those of other workers. */
int profi_mailbox_send(const struct profi_mailbox *box, const struct profi_letter *letter)
{
	struct envelope *envelope = profi_malloc(sizeof *envelope + letter->size);
	int fd = envelope ? open_box(box, O_WRONLY | O_APPEND) : -ENOMEM, error = fd;

	if (fd >= 0) {
		memcpy(envelope->mark, box->id, sizeof box->id);
		memcpy(envelope->sender, letter->sender, sizeof letter->sender);
		envelope->kind = letter->kind;
		if (letter->size)
			memcpy(envelope + 1, letter->body, letter->size);
		error = profi_write_all(fd, envelope, sizeof *envelope + letter->size);
		close(fd);
	}
	profi_free(envelope);
	return error;
}

static int map_file(const struct profi_mailbox *box, struct profi_mail *mail)
{
	int fd = open_box(box, O_RDONLY), error = 0;
	struct stat status;

	if (fd < 0)
		return fd;
	if (fstat(fd, &status) == 0 && status.st_size) {
		void *file = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, fd, 0);

		if (file == MAP_FAILED)
			error = -errno;
		else
			*mail = (struct profi_mail){.file = file, .size = (size_t)status.st_size};
	}
	close(fd);
	return error;
}

/* Counts the letters, and lists them if there is a list. */
static size_t split(const struct profi_mailbox *box, const struct profi_mail *mail)
{
	const char *at = (const char *)mail->file + sizeof(struct profi_notice);
	const char *end = (const char *)mail->file + mail->size;
	size_t count = 0;

	for (const char *next; at < end; at = next) {
		struct envelope envelope;
		struct profi_letter letter;

		next = memmem(at + 1, (size_t)(end - at - 1), box->id, sizeof box->id);
		next = next ? next : end;
		if ((size_t)(next - at) < sizeof envelope)
			continue;
		memcpy(&envelope, at, sizeof envelope);
		letter = (struct profi_letter){.kind = envelope.kind,
					       .body = at + sizeof envelope,
					       .size = (size_t)(next - at) - sizeof envelope};
		memcpy(letter.sender, envelope.sender, sizeof letter.sender);
		if (mail->letters)
			mail->letters[count] = letter;
		count++;
	}
	return count;
}

static int compare_senders(const struct profi_letter *a, const struct profi_letter *b)
{
	return memcmp(a->sender, b->sender, sizeof a->sender);
}

static int by_sender_and_age(const void *left, const void *right)
{
	const struct profi_letter *a = left, *b = right;
	int order = compare_senders(a, b);

	return order ? order : (a->body > b->body) - (a->body < b->body);
}

int profi_mailbox_read(const struct profi_mailbox *box, struct profi_mail *mail)
{
	struct profi_letter *letters;
	size_t count;
	int error;

	*mail = (struct profi_mail){0};
	error = map_file(box, mail);
	count = mail->file ? split(box, mail) : 0;
	if (!count)
		return error;
	letters = mail->letters = profi_calloc(2 * count, sizeof *letters);
	if (!letters)
		return -ENOMEM;
	count = split(box, mail);
	profi_sort(letters, count, sizeof *letters, by_sender_and_age, letters + count);
	for (size_t i = 0; i < count; i++)
		if (i + 1 == count || compare_senders(&letters[i], &letters[i + 1]))
			letters[mail->count++] = letters[i];
	return 0;
}

void profi_mail_free(struct profi_mail *mail)
{
	profi_free(mail->letters);
	if (mail->file)
		munmap(mail->file, mail->size);
}
