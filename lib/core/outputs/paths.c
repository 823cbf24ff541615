/* SPDX-License-Identifier: MIT */
#include "core/outputs/paths.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/heap.h"
#include "base/sink.h"
#include "core/state/metadata.h"
#include "core/state/problems.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
#define UNSET "unset"

/* It stays within one name of the path, and cannot make that "." or "..". */
static void put_value(struct profi_sink *path, const char *value)
{
	for (const char *at = value; *at; at++) {
		if (*at == '/' || (unsigned char)*at < ' ' || (*at == '.' && at == value))
			profi_put_char(path, '_');
		else
			profi_put_char(path, *at);
	}
}

static void put_host(struct profi_sink *path)
{
	struct utsname system;

	put_value(path, uname(&system) == 0 && *system.nodename ? system.nodename : UNSET);
}

static void put_date(struct profi_sink *path)
{
	char date[PROFI_DATE_SIZE];

	profi_start_date(date);
	for (const char *at = date; *at; at++)
		if (*at != '-' && *at != ':')
			profi_put_char(path, *at);
}

/* Gives the length of "%q{NAME}", or 0 if the text does not begin with one. */
static size_t put_variable(struct profi_sink *path, const char *text,
			   struct profi_path_request *request)
{
	size_t length = text[2] == '{' ? strspn(text + 3, NAME_CHARACTERS) : 0;
	const char *value;
	char name[256];

	if (!length || length >= sizeof name || text[3 + length] != '}')
		return 0;
	memcpy(name, text + 3, length);
	name[length] = '\0';
	value = secure_getenv(name);
	if (!value || !*value) {
		/* The variable was there to keep processes apart. */
		request->needs_pid = true;
		value = UNSET;
		if (!profi_problem_is_known(PROFI_BAD_SETTING, name))
			profi_problem(PROFI_BAD_SETTING, name, NULL, 0,
				      "a path asks for this variable, which is not set; the path "
				      "has \"" UNSET "\" in its place, and the process ID");
	}
	put_value(path, value);
	return length + strlen("%q{}");
}

/* The text begins with a percent sign. Gives how much of it was a field, which may be none. */
static size_t put_field(struct profi_sink *path, const char *text,
			struct profi_path_request *request, bool *has_pid)
{
	switch (text[1]) {
	case 'p':
		profi_put_count(path, (uint64_t)getpid());
		*has_pid = true;
		return 2;
	case 'r':
		profi_put_count(path, PROFI_LOAD(profi_registry.rank));
		request->needs_rank = false;
		return 2;
	case 'h':
		put_host(path);
		return 2;
	case 't':
		put_date(path);
		return 2;
	case 'q':
		return put_variable(path, text, request);
	case '%':
		profi_put_char(path, '%');
		return 2;
	default:
		return 0;
	}
}

static void put_suffix(struct profi_sink *path, bool is_needed, uint64_t number)
{
	if (!is_needed)
		return;
	profi_put_char(path, '.');
	profi_put_count(path, number);
}

char *profi_path_expand(struct profi_path_request request)
{
	const char *extension = strrchr(request.pattern, '.');
	struct profi_sink path;
	bool has_pid = false;
	char *text;

	if (profi_sink_open(&path, -1))
		return NULL;
	if (request.folder && request.pattern[0] != '/') {
		profi_put(&path, request.folder);
		profi_put_char(&path, '/');
	}
	for (const char *at = request.pattern; *at;) {
		size_t length = *at == '%' ? put_field(&path, at, &request, &has_pid) : 0;

		if (at == extension) {
			profi_put(&path, request.tag);
			put_suffix(&path, request.needs_rank && !has_pid,
				   PROFI_LOAD(profi_registry.rank));
			put_suffix(&path, request.needs_pid && !has_pid, (uint64_t)getpid());
		}
		if (length)
			at += length;
		else
			profi_put_char(&path, *at++);
	}
	profi_put_char(&path, '\0');
	text = path.error ? NULL : profi_strdup(path.data);
	profi_sink_close(&path);
	return text;
}
