/* SPDX-License-Identifier: MIT */
/* The names of messages and domains. Wide ones become UTF-8, whatever the program's locale. */
#include <stdlib.h>
#include <string.h>

#include "modules/nvtx/module.h"

/* PyTorch numbers every call, as in "aten::mm, seq = 3, op_id = 17, sizes = [[2, 2], [2, 2]]". */
static size_t operator_length(const char *text)
{
	const char *id = strstr(text, ", op_id = "),
		   *sequence = id ? strstr(text, ", seq = ") : NULL;

	if (!id)
		return 0;
	return (size_t)((sequence && sequence < id ? sequence : id) - text);
}

struct profi_labels profi_nvtx_messages = {
	.tool = "NVTX",
	.class_name = "nvtx",
	.others = "(other NVTX names)",
	.interleaves = true,
	.name_length = operator_length,
};
struct profi_labels profi_nvtx_domains = {.tool = "NVTX", .others = "(other NVTX domains)"};

enum {
	MAX_CHARACTER_BYTES = 4,
	REPLACEMENT = 0xfffd,
};

static char *encode(char *out, uint32_t code)
{
	static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
	int trailing;

	if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		code = REPLACEMENT;
	trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	*out++ = (char)(leads[trailing] | code >> 6 * trailing);
	while (trailing--)
		*out++ = (char)(0x80 | (code >> 6 * trailing & 0x3f));
	return out;
}

struct profi_label *profi_nvtx_wide_label(struct profi_labels *labels,
					  const struct profi_label *domain, const wchar_t *text)
{
	PROFI_KEEP_ERRNO();
	char buffer[256];
	size_t length = text ? wcslen(text) : 0, size = MAX_CHARACTER_BYTES * length + 1;
	char *narrow = size <= sizeof buffer ? buffer : malloc(size), *end = narrow;
	struct profi_label *label;

	if (!narrow)
		return profi_labels_lack_memory(labels);
	for (size_t i = 0; i < length; i++)
		end = encode(end, (uint32_t)text[i]);
	*end = '\0';
	label = profi_label(labels, domain, narrow);
	if (narrow != buffer)
		free(narrow);
	return label;
}
