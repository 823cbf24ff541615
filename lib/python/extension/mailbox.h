/* SPDX-License-Identifier: MIT */
/*
 * A file in memory, to which workers append their profiles. They reach it through the /proc of the
 * process that made it, so it is gone when that is. Sending and reading work in a handler.
 */
#ifndef PROFI_PYTHON_MAILBOX_H
#define PROFI_PYTHON_MAILBOX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Workers get it as bytes. All zero is none. */
struct profi_mailbox {
	int32_t pid, fd;
	uint32_t id[3];
	uint32_t version; /* of the notice, when the worker was started */
};

/* The head of the file, which its maker writes. */
struct profi_notice {
	uint32_t version; /* odd while the stage is being written */
	bool is_paused;
	char stage[4088];
};

enum profi_letter_kind {
	PROFI_LETTER_BEGUN,
	PROFI_LETTER_IDLE,
	PROFI_LETTER_PROFILE,
};

struct profi_letter {
	uint32_t sender[3];
	uint32_t kind;
	const void *body;
	size_t size;
};

/* The last letter of each sender. */
struct profi_mail {
	struct profi_letter *letters;
	size_t count;
	void *file;
	size_t size;
};

/* Each int is 0 or a negative errno value. */
int profi_mailbox_create(struct profi_mailbox *box);
int profi_mailbox_send(const struct profi_mailbox *box, const struct profi_letter *letter);

/* Maps it for good. NULL if it is out of reach. */
struct profi_notice *profi_mailbox_notice(const struct profi_mailbox *box);

/* Finds the one that a process has made. */
bool profi_mailbox_find(struct profi_mailbox *box, int32_t pid);

/* The mail needs freeing even after a failure. */
int profi_mailbox_read(const struct profi_mailbox *box, struct profi_mail *mail);
void profi_mail_free(struct profi_mail *mail);

#endif
