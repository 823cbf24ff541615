/* SPDX-License-Identifier: MIT */
#include "base/sites.h"

#include <stdlib.h>

struct profi_site *profi_sites[PROFI_SITE_BUCKETS];

bool profi_site_has_label(const struct profi_site *site, const char *const *label)
{
	const char *text = site->label;

	for (; *label; label++) {
		size_t length = strlen(*label);

		if (strncmp(text, *label, length) != 0)
			return false;
		text += length;
	}
	return !*text;
}

void *profi_site_new(size_t size, struct profi_site_key key, const char *const *label)
{
	struct profi_site *site;
	size_t length = 0;
	char *end;

	for (size_t i = 0; label && label[i]; i++)
		length += strlen(label[i]);
	site = calloc(1, size + length + 1);
	if (!site)
		return NULL;
	end = (char *)site + size;
	*site = (struct profi_site){.key = key, .label = end};
	for (size_t i = 0; label && label[i]; i++)
		end = stpcpy(end, label[i]);
	return site;
}

void *profi_site_link(struct profi_site *site)
{
	/* Release: a finder sees the record filled in. A failure leaves the head in next. */
	while (!__atomic_compare_exchange_n(profi_site_bucket(site->key), &site->next, site, false,
					    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
		void *winner = profi_site_find(site->key, PROFI_PARTS(site->label));

		if (winner)
			return winner;
	}
	return site;
}

void *profi_site_add(struct profi_site *site)
{
	void *winner = profi_site_link(site);

	if (winner != site)
		free(site);
	return winner;
}
