/* SPDX-License-Identifier: MIT */
#include "fortran/names.h"

#include "core/log/by_name.h"

PROFI_IN_CALLER size_t trimmed_length(const char *text, size_t length)
{
	const uint64_t blanks = profi_word_at("        ");
	const size_t word = sizeof blanks;

	if (PROF_IMPL_LIKELY(length && text[length - 1] != ' '))
		return length;
	while (length >= word && profi_word_at(text + length - word) == blanks)
		length -= word;
	while (length && text[length - 1] == ' ')
		length--;
	return length;
}

const char *profi_without_blanks(struct profi_c_string *copy, const char *text, size_t length)
{
	copy->text = prof_impl_text_copy(copy->buffer, sizeof copy->buffer, text,
					 trimmed_length(text, length));
	return copy->text;
}

void profi_c_string_free(struct profi_c_string *copy)
{
	if (copy->text != copy->buffer)
		prof_impl_text_free(copy->text);
}

__attribute__((noinline)) static void with_copy(const char *name, size_t length, bool is_start)
{
	PROFI_C_STRING(copy);

	if (is_start)
		prof_impl_start(NULL, profi_without_blanks(&copy, name, length), NULL, 0);
	else
		prof_impl_stop(NULL, profi_without_blanks(&copy, name, length), NULL, 0);
}

__attribute__((noinline)) static prof_event_t try_start_unguessed(struct prof_impl_log *self,
								  const char *name, size_t length)
{
	return profi_try_start_text(self, name, length);
}

PROFI_IN_CALLER prof_event_t try_start(struct prof_impl_log *self, const char *name, size_t length)
{
	const struct profi_guess *guess = profi_guess_at(self, name);

	if (profi_is_trusted(guess) && PROF_IMPL_LIKELY(profi_name_is(guess->event, name, length)))
		return profi_try_start_event(self, guess->event);
	return try_start_unguessed(self, name, length);
}

void prof_impl_fortran_start(const char *name, size_t length)
{
	if (prof_impl_is_off())
		return;
	length = trimmed_length(name, length);
	if (prof_impl_is_closed(prof_impl_self) || !try_start(prof_impl_self, name, length))
		with_copy(name, length, true);
}

void prof_impl_fortran_stop(const char *name, size_t length)
{
	const struct profi_name *event;

	if (prof_impl_is_off())
		return;
	length = trimmed_length(name, length);
	event = profi_likely_to_stop(prof_impl_self);
	if (!event || !profi_name_is(event, name, length) ||
	    !prof_impl_try_stop(prof_impl_self, event->id))
		with_copy(name, length, false);
}
