/* SPDX-License-Identifier: MIT */
#include "modules/labels.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/guard.h"
#include "core/process/calls.h"

#define DIGITS "0123456789"

enum {
	MAX_IN_FAMILY = 100,
	MAX_LABELS = 10000,
	MAX_WITH_FAMILIES = 2 * MAX_LABELS, /* past the first limit, only families get labels */
};

/* Texts that differ only in their numbers. Its own text has a # for each number. */
struct family {
	struct profi_site site;
	uint32_t count;
	struct profi_label *rest; /* of the members past the limit */
};

/* Held to decide where a new text goes, so that all threads agree. It comes before the core's. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void)
{
	pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
	pthread_mutex_unlock(&mutex);
}

__attribute__((constructor(102))) static void survive_forks(void)
{
	pthread_atfork(lock, unlock, unlock);
}

static struct profi_site_key key_of(const void *kind, const struct profi_label *domain,
				    const char *text)
{
	struct profi_site_key key = profi_label_key(kind, PROFI_PARTS(text));

	key.scope = domain;
	return key;
}

static void *find(const void *kind, const struct profi_label *domain, const char *text)
{
	return profi_site_find(key_of(kind, domain, text), PROFI_PARTS(text));
}

void *profi_labels_lack_memory(const struct profi_labels *labels)
{
	profi_core()->module_problem(PROFI_OUT_OF_MEMORY, labels->tool,
				     "a call is dropped, for want of memory for its name");
	return NULL;
}

static prof_event_t register_event(const struct profi_labels *labels,
				   const struct profi_label *domain, const char *text)
{
	char *joined = domain ? malloc(strlen(domain->site.label) + strlen(text) + 2) : NULL;
	prof_event_t event;

	if (domain && !joined) {
		profi_labels_lack_memory(labels);
		return 0;
	}
	if (joined)
		stpcpy(stpcpy(stpcpy(joined, domain->site.label), ":"), text);
	event = prof_event(joined ? joined : text);
	free(joined);
	if (event)
		prof_set_class(event, labels->class_name);
	if (event && labels->interleaves)
		profi_core()->give_trait(event, PROFI_INTERLEAVES);
	return event;
}

static struct profi_label *find_or_add(struct profi_labels *labels,
				       const struct profi_label *domain, const char *text)
{
	struct profi_label *label = find(labels, domain, text);

	if (label)
		return label;
	label = profi_site_new(sizeof *label, key_of(labels, domain, text), PROFI_PARTS(text));
	if (!label)
		return profi_labels_lack_memory(labels);
	if (labels->class_name && !(label->event = register_event(labels, domain, text))) {
		free(label);
		return NULL;
	}
	label->number = ++labels->count;
	label->older = labels->newest;
	__atomic_store_n(&labels->newest, label, __ATOMIC_RELEASE);
	return profi_site_link(&label->site);
}

/* The label that texts share past a limit, which is a problem the first time. */
static struct profi_label *shared(struct profi_labels *labels, const struct profi_label *domain,
				  const char *text, const char *why)
{
	struct profi_label *label = find_or_add(labels, domain, text);

	if (label)
		profi_core()->module_problem(
			PROFI_NAME_LIMIT, label->event ? prof_event_name(label->event) : text, why);
	return label;
}

/* Gives whether there was a number. An address counts as one. */
static bool mask_numbers(char *masked, const char *text)
{
	bool has_number = false;

	while (*text) {
		if (*text < '0' || *text > '9') {
			*masked++ = *text++;
			continue;
		}
		if (text[0] == '0' && text[1] == 'x')
			text += 2 + strspn(text + 2, DIGITS "abcdefABCDEF");
		else
			text += strspn(text, DIGITS);
		*masked++ = '#';
		has_number = true;
	}
	*masked = '\0';
	return has_number;
}

static struct profi_label *place(struct profi_labels *labels, const struct profi_label *domain,
				 const char *text, char *masked)
{
	const void *kind = &labels->count;
	bool has_number = mask_numbers(masked, text);
	struct family *family = has_number ? find(kind, domain, masked) : NULL;
	struct profi_label *label = find(labels, domain, text);

	if (label)
		return label;
	if (!family && labels->count >= (has_number ? MAX_WITH_FAMILIES : MAX_LABELS)) {
		label = find(labels, NULL, labels->others);
		return label ? label
			     : shared(labels, NULL, labels->others,
				      "there are over 10,000 names; the later ones share this one");
	}
	if (has_number && !family) {
		family = profi_site_new(sizeof *family, key_of(kind, domain, masked),
					PROFI_PARTS(masked));
		if (!family)
			return profi_labels_lack_memory(labels);
		profi_site_link(&family->site);
	}
	if (!family)
		return find_or_add(labels, domain, text);
	if (family->count < MAX_IN_FAMILY && labels->count < MAX_LABELS) {
		family->count++;
		return find_or_add(labels, domain, text);
	}
	if (!family->rest)
		family->rest =
			shared(labels, domain, masked,
			       family->count < MAX_IN_FAMILY
				       ? "there are over 10,000 names; later ones that differ "
					 "only in their numbers share this name"
				       : "over 100 names differ only in their numbers; "
					 "the later ones share this name");
	return family->rest;
}

__attribute__((noinline)) static struct profi_label *
resolve(struct profi_labels *labels, const struct profi_label *domain, const char *text)
{
	PROFI_KEEP_ERRNO();
	char buffer[128];
	size_t cut = labels->name_length ? labels->name_length(text) : 0;
	size_t size = cut ? 2 * (cut + 1) : strlen(text) + 1;
	char *masked = size <= sizeof buffer ? buffer : malloc(size);
	struct profi_label *label = NULL;

	if (!masked)
		return profi_labels_lack_memory(labels);
	if (cut) {
		char *name = memcpy(masked + cut + 1, text, cut);

		name[cut] = '\0';
		text = name;
		label = find(labels, domain, text);
	}
	if (!label) {
		lock();
		label = place(labels, domain, text, masked);
		unlock();
	}
	if (masked != buffer)
		free(masked);
	return label;
}

struct profi_label *profi_label(struct profi_labels *labels, const struct profi_label *domain,
				const char *text)
{
	struct profi_label *label;

	if (!text || !*text)
		text = "(unnamed)";
	label = find(labels, domain, text);
	return label ? label : resolve(labels, domain, text);
}
