/* SPDX-License-Identifier: MIT */
/*
 * PROF_IMPL_TEXT(name) converts to a C string that lasts to the end of the full expression. C++
 * strings and views are known by their members, so that no header of theirs is needed.
 */
#ifndef PROF_TEXT_H
#define PROF_TEXT_H

#include "compiler.h"

PROF_IMPL_BEGIN_HOST_DEVICE

#ifdef __cplusplus
extern "C" {
#endif

/* Copies the text and adds a NUL, in the buffer if it fits. NULL if there is no memory. */
char *prof_impl_text_copy(char *buffer, size_t size, const char *text, size_t length);
void prof_impl_text_free(char *copy);

#ifndef __cplusplus
#define PROF_IMPL_TEXT(name) (name)
#else
}

#define PROF_IMPL_TEXT(name) ::prof_impl_text(name, 0)
#define PROF_IMPL_CXX_INLINE inline __attribute__((__always_inline__, __no_instrument_function__))

extern "C++" {

#ifdef PROF_DISABLE

/* Only its type is ever checked. */
struct prof_impl_string {
	prof_impl_string(const char *text);
	prof_impl_string(const char *text, size_t length);
	operator const char *() const;
};

#else

class prof_impl_string
{
	char buffer[256];
	char *copy;
	const char *terminated;

      public:
	PROF_IMPL_CXX_INLINE prof_impl_string(const char *text) : copy(buffer), terminated(text)
	{
	}

	PROF_IMPL_CXX_INLINE prof_impl_string(const char *text, size_t length)
	    : copy(prof_impl_text_copy(buffer, sizeof buffer, text, length)), terminated(copy)
	{
	}

	PROF_IMPL_CXX_INLINE ~prof_impl_string()
	{
		if (copy != buffer)
			prof_impl_text_free(copy);
	}

	prof_impl_string(const prof_impl_string &) = delete;
	prof_impl_string &operator=(const prof_impl_string &) = delete;

	PROF_IMPL_CXX_INLINE operator const char *() const
	{
		return terminated;
	}
};

#endif

/* The second argument, 0, makes c_str() the better match where a type has both: it saves a copy. */
PROF_IMPL_CXX_INLINE const char *prof_impl_text(const char *text, long)
{
	return text;
}

template <class T>
PROF_IMPL_CXX_INLINE auto prof_impl_text(const T &text, int)
	-> decltype(void(static_cast<const char *>(text.c_str())), prof_impl_string(nullptr))
{
	return {text.c_str()};
}

template <class T>
PROF_IMPL_CXX_INLINE auto prof_impl_text(const T &text, long)
	-> decltype(prof_impl_string(text.data(), static_cast<size_t>(text.size())))
{
	return {text.data(), static_cast<size_t>(text.size())};
}
}

#endif

PROF_IMPL_END_HOST_DEVICE

#endif
