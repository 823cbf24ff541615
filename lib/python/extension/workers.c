/* SPDX-License-Identifier: MIT */
#include "python/extension/workers.h"

#include <errno.h>
#include <prof_ffi.h>
#include <string.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/heap.h"
#include "base/system.h"
#include "core/process/calls.h"
#include "core/snapshot/snapshot.h"
#include "core/state/observer.h"
#include "profile/pack.h"
#include "profile/same_rank.h"
#include "python/extension/following.h"

static struct profi_mailbox mailbox;
static bool is_worker;
static uint32_t sender[3];

/* What the mailbox held at the last prof_reset. */
static size_t forgotten_size;

static bool is_leader(void)
{
	return mailbox.pid == getpid();
}

static int send(const struct profi_mailbox *box, enum profi_letter_kind kind, const void *body,
		size_t size)
{
	struct profi_letter letter = {.kind = kind, .body = body, .size = size};

	memcpy(letter.sender, sender, sizeof sender);
	return profi_mailbox_send(box, &letter);
}

/* A pool ends its idle workers by a signal. That cuts nothing short unless an event is open. */
static void excuse_signal(struct profi_profile *profile)
{
	struct profi_problem *problems = profile->problems.items;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < profile->problems.count; i++)
		if (*profi_text(profile, problems[i].name) ||
		    strcmp(profi_text(profile, problems[i].kind), PROFI_UNFINISHED) != 0)
			problems[kept++] = problems[i];
	if (kept < profile->problems.count)
		profi_table_keep(&profile->problems, sizeof *problems, kept);
}

/* If this fails, the leader lists the worker as missing. */
static void hand_in(struct profi_profile *profile)
{
	void *data;
	size_t size;

	excuse_signal(profile);
	profi_following_uncount(profile);
	if (profi_profile_is_idle(profile) && !profile->hot_spots.count) {
		send(&mailbox, PROFI_LETTER_IDLE, NULL, 0);
	} else if (profi_profile_pack(profile, &data, &size) == 0) {
		send(&mailbox, PROFI_LETTER_PROFILE, data, size);
		profi_free(data);
	}
}

static bool has_profile(const struct profi_mail *mail, const struct profi_letter *letter)
{
	return letter->kind == PROFI_LETTER_PROFILE &&
	       (const char *)letter->body > (const char *)mail->file + forgotten_size;
}

/* A worker's host, command and so on would compete with the leader's. */
static int unpack(struct profi_profile *part, const struct profi_letter *letter,
		  const struct profi_profile *own)
{
	struct profi_metadata *entries;
	uint32_t kept = 0;
	int error = profi_profile_unpack(part, letter->body, letter->size);

	if (error)
		return error;
	entries = part->metadata.items;
	for (uint32_t i = 0; i < part->metadata.count; i++)
		if (!profi_profile_find_metadata(own, profi_text(part, entries[i].key)))
			entries[kept++] = entries[i];
	if (kept < part->metadata.count)
		profi_table_keep(&part->metadata, sizeof *entries, kept);
	return profi_profile_join_runs(part, profi_profile_summary(own).id);
}

/* Gives the number of workers that are missing from the result. */
static size_t merge(struct profi_profile *own, const struct profi_mail *mail,
		    struct profi_profile *parts, const struct profi_profile **list)
{
	struct profi_profile all = {0};
	size_t count = 0, missing = 0;

	for (size_t i = 0; i < mail->count; i++) {
		if (!has_profile(mail, &mail->letters[i]))
			missing += mail->letters[i].kind == PROFI_LETTER_BEGUN;
		else if (unpack(&parts[i], &mail->letters[i], own))
			missing++;
		else
			list[count++] = &parts[i];
	}
	list[count] = own;
	if (count && profi_same_rank_merge(&all, list, count + 1) == 0) {
		profi_profile_free(own);
		*own = all;
		return missing;
	}
	profi_profile_free(&all);
	return missing + count;
}

static void take_in(struct profi_profile *profile)
{
	struct profi_mail mail;
	int error = profi_mailbox_read(&mailbox, &mail);
	struct profi_profile *parts = profi_calloc(mail.count + 1, sizeof *parts);
	const struct profi_profile **list = profi_calloc(mail.count + 1, sizeof(void *));
	size_t missing = 0;

	if (!error && parts && list)
		missing = merge(profile, &mail, parts, list);
	else
		profi_profile_add_problem(profile, PROFI_UNCOUNTED, "workers",
					  "their profiles could not be read", 1);
	if (missing)
		profi_profile_add_problem(profile, PROFI_UNCOUNTED, "workers",
					  "they were killed or are still running, so whatever they "
					  "recorded is missing",
					  missing);
	for (size_t i = 0; parts && i < mail.count; i++)
		profi_profile_free(&parts[i]);
	profi_free(parts);
	profi_free((void *)list);
	profi_mail_free(&mail);
}

static int annotate(struct profi_profile *profile)
{
	if (is_worker)
		hand_in(profile);
	else if (is_leader())
		take_in(profile);
	return 0;
}

static bool has_work(void)
{
	PROFI_KEEP_ERRNO();
	struct profi_mail mail = {0};
	bool has_any = is_worker;

	if (is_leader() && profi_mailbox_read(&mailbox, &mail) == 0)
		for (size_t i = 0; i < mail.count; i++)
			has_any = has_any || has_profile(&mail, &mail.letters[i]);
	profi_mail_free(&mail);
	return has_any;
}

static void after_reset(void)
{
	struct profi_mail mail = {0};

	profi_following_forget_pushes();
	if (is_leader() && profi_mailbox_read(&mailbox, &mail) == 0)
		forgotten_size = mail.size;
	profi_mail_free(&mail);
}

/* A worker's child is a worker too, and must not replace its parent's letters. */
static void after_fork(void)
{
	profi_random_id(sender);
	profi_following_forget_pushes();
	forgotten_size = 0;
}

static const struct profi_observer observer = {.annotate = annotate,
					       .has_work = has_work,
					       .after_reset = after_reset,
					       .after_fork = after_fork};

const struct profi_mailbox *profi_workers_mailbox(void)
{
	if (!is_worker && !is_leader()) {
		mailbox = (struct profi_mailbox){0};
		if (profi_mailbox_create(&mailbox) == 0)
			profi_core()->observe(&observer);
	}
	if (is_leader())
		profi_following_lead(&mailbox);
	return &mailbox;
}

bool profi_workers_join(const struct profi_mailbox *box, const char *stage)
{
	/* Unlike prof_set, an argument beats the environment. */
	char *arguments[] = {"", "--prof-output=none", NULL}, **argv = arguments;
	int argc = 2;

	if (!is_worker)
		profi_random_id(sender);
	if (profi_core()->observe(&observer) || send(box, PROFI_LETTER_BEGUN, NULL, 0))
		return false;
	mailbox = *box;
	is_worker = true;
	prof_init(&argc, &argv);
	profi_core()->leave_ranks();
	profi_following_join(box, stage);
	return true;
}
