/* SPDX-License-Identifier: MIT */
/* What the text report says of device work in words. */
#include "base/escape.h"
#include "base/units.h"
#include "report/text/text.h"

enum {
	MOST_DEVICES = 8,
	DEVICE_WIDTH = 80,
};

bool profi_device_covers(enum profi_metric_id id)
{
	return id == PROFI_DEVICE_CALLS || id == PROFI_DEVICE_TIME || id == PROFI_DEVICE_FLOPS ||
	       id == PROFI_DEVICE_QUEUED || id == PROFI_DEVICE_BYTES || id == PROFI_DEVICE_TRANSFER;
}

void profi_device_put_work(struct profi_paragraph *text, const char *title,
			   const struct profi_row *row)
{
	const union profi_value *values = row->values;
	uint64_t calls = values[PROFI_DEVICE_CALLS].count;

	if (!calls)
		return;
	profi_paragraph_add(text, "", "%s", title);
	profi_paragraph_add(text, ":", "%s call%s in %s", profi_figure_count(calls).text,
			    calls == 1 ? "" : "s",
			    profi_figure_time((double)values[PROFI_DEVICE_TIME].count).text);
	if (values[PROFI_DEVICE_QUEUED].count)
		profi_paragraph_add(
			text, ",", "%s queued",
			profi_figure_time((double)values[PROFI_DEVICE_QUEUED].count).text);
	if (values[PROFI_DEVICE_FLOPS].count)
		profi_paragraph_add_amount(text, ",", values[PROFI_DEVICE_FLOPS].real, "flop",
					   values[PROFI_DEVICE_TIME].count);
	if (values[PROFI_DEVICE_BYTES].count)
		profi_paragraph_add_amount(text, ",", (double)values[PROFI_DEVICE_BYTES].count, "B",
					   values[PROFI_DEVICE_TRANSFER].count);
	profi_paragraph_end(text);
}

/* A device's key is "API_device.INDEX.NAME". Gives the part from the index on, or NULL. */
static const char *device_in(const char *key)
{
	static const char middle[] = "_device.";

	key += strcspn(key, "_");
	if (strncmp(key, middle, strlen(middle)) != 0)
		return NULL;
	key += strlen(middle);
	return key[strspn(key, "0123456789")] == '.' ? key : NULL;
}

void profi_device_put_names(struct profi_paragraph *text, const struct profi_order *order)
{
	const struct profi_profile *profile = order->profile;
	char name[PROFI_PAGE_BYTES];
	uint32_t count = 0;

	for (uint32_t i = 0; i < profile->metadata.count; i++) {
		const char *index =
			device_in(profi_text(profile, profi_order_metadata(order, i)->key));
		size_t digits;

		if (!index || ++count > MOST_DEVICES)
			continue;
		if (count == 1)
			profi_paragraph_add(text, "", "Devices used");
		digits = strcspn(index, ".");
		profi_clip(name, sizeof name, index + digits + 1, DEVICE_WIDTH);
		profi_paragraph_add(text, count == 1 ? ":" : ";", "%s (number %.*s)", name,
				    (int)digits, index);
	}
	if (count > MOST_DEVICES)
		profi_paragraph_add(text, ";", "%s more",
				    profi_figure_count(count - MOST_DEVICES).text);
	if (count)
		profi_paragraph_end(text);
}
