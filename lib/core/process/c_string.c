/* SPDX-License-Identifier: MIT */
/* C strings made from text that has a length and no NUL, such as a C++ view. */
#include <stdlib.h>
#include <string.h>

#include "base/guard.h"
#include "core/state/names.h"

char *prof_impl_text_copy(char *buffer, size_t size, const char *text, size_t length)
{
	char *copy = buffer;

	/* One byte too many is enough for the name to be refused. */
	if (length > PROFI_MAX_NAME_LENGTH)
		length = PROFI_MAX_NAME_LENGTH + 1;
	if (length >= size) {
		PROFI_KEEP_ERRNO();

		copy = malloc(length + 1);
		if (!copy)
			return NULL;
	}
	/* An empty view may hold a null pointer. */
	if (length)
		memcpy(copy, text, length);
	copy[length] = '\0';
	return copy;
}

void prof_impl_text_free(char *copy)
{
	PROFI_KEEP_ERRNO();

	free(copy);
}
