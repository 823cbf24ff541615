/* SPDX-License-Identifier: MIT */
#include "read/json/document.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/*
 * Jansson has only int64_t and double. A number that might fit neither reaches it as a string that
 * begins with a NUL, which no text of a profile holds.
 */
#define OPENING "\"\\u0000"
#define BOM "\xef\xbb\xbf"
#define NS_PER_S UINT64_C(1000000000)

enum {
	MOST_WHOLE_DIGITS = 18,
	MOST_DIGITS_BEFORE_POINT = 6, /* with nine after it, a double still has them all */
	LONGEST_CHARACTER = 4,
};

struct scan {
	const char *at, *end;
	char *copy; /* NULL to only measure */
	const char *copied;
	size_t long_numbers;
	long depth;
};

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static size_t skip_digits(struct scan *scan)
{
	const char *start = scan->at;

	while (scan->at < scan->end && is_digit(*scan->at))
		scan->at++;
	return (size_t)(scan->at - start);
}

static bool skip(struct scan *scan, char c)
{
	bool is_there = scan->at < scan->end && *scan->at == c;

	scan->at += is_there;
	return is_there;
}

static void copy_up_to(struct scan *scan, const char *end, const char *then)
{
	scan->copy = stpcpy(mempcpy(scan->copy, scan->copied, (size_t)(end - scan->copied)), then);
	scan->copied = end;
}

static void scan_number(struct scan *scan)
{
	const char *start = scan->at;
	size_t digits, most = MOST_WHOLE_DIGITS;

	skip(scan, '-');
	digits = skip_digits(scan);
	if (skip(scan, '.'))
		most = skip_digits(scan) ? MOST_DIGITS_BEFORE_POINT : SIZE_MAX;
	if (digits <= most || skip(scan, 'e') || skip(scan, 'E'))
		return;
	scan->long_numbers++;
	if (scan->copy) {
		copy_up_to(scan, start, OPENING);
		copy_up_to(scan, scan->at, "\"");
	}
}

static void scan_string(struct scan *scan)
{
	const char *at = scan->at;

	while (at < scan->end && *at != '"')
		at += *at == '\\' && at + 1 < scan->end ? 2 : 1;
	scan->at = at + (at < scan->end);
}

/* It stops where the nesting passes the limit. Syntax is left to jansson. */
static struct scan scan_text(const char *bytes, size_t size, char *copy)
{
	struct scan scan = {.at = bytes, .end = bytes + size, .copied = bytes};

	scan.copy = copy;
	while (scan.at < scan.end && scan.depth <= PROFI_JSON_MOST_NESTING) {
		char c = *scan.at;

		if (c == '-' || is_digit(c)) {
			scan_number(&scan);
			continue;
		}
		scan.at++;
		if (c == '"')
			scan_string(&scan);
		else
			scan.depth += (c == '[' || c == '{') - (c == ']' || c == '}');
	}
	if (copy)
		copy_up_to(&scan, scan.end, "");
	return scan;
}

__attribute__((format(printf, 2, 3))) static json_t *refuse(struct profi_phrase *why,
							    const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(why->text, sizeof why->text, format, arguments);
	va_end(arguments);
	return NULL;
}

static json_t *parse(struct profi_json_pool *pool, const char *bytes, size_t size, bool is_open,
		     struct profi_phrase *why)
{
	json_error_t error;
	json_t *root = profi_json_pool_load(pool, bytes, size,
					    JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);

	if (root)
		return root;
	if (!*error.text)
		return refuse(why, "there is not enough memory to read it");
	if (is_open && (size_t)error.position + LONGEST_CHARACTER >= size)
		return refuse(why, "it is truncated: the JSON breaks off in line %d", error.line);
	return refuse(why, "it is not valid JSON: line %d: %s", error.line, error.text);
}

static json_t *scan_and_parse(struct profi_json_pool *pool, const char *bytes, size_t size,
			      struct profi_phrase *why)
{
	struct scan scan = scan_text(bytes, size, NULL);
	json_t *root;
	char *copy;

	if (scan.depth > PROFI_JSON_MOST_NESTING)
		return refuse(why, "its nesting is deeper than the limit of %d",
			      PROFI_JSON_MOST_NESTING);
	if (!scan.long_numbers)
		return parse(pool, bytes, size, scan.depth > 0, why);
	copy = malloc(size + scan.long_numbers * strlen(OPENING "\"") + 1);
	if (!copy)
		return refuse(why, "there is not enough memory to read it");
	scan = scan_text(bytes, size, copy);
	root = parse(pool, copy, (size_t)(scan.copy - copy), scan.depth > 0, why);
	free(copy);
	return root;
}

static size_t length_of_bom(const char *bytes, size_t size)
{
	return size >= strlen(BOM) && !memcmp(bytes, BOM, strlen(BOM)) ? strlen(BOM) : 0;
}

size_t profi_json_leading_space(const char *bytes, size_t size)
{
	size_t first = length_of_bom(bytes, size);

	while (first < size && bytes[first] && strchr(" \t\r\n", bytes[first]))
		first++;
	return first;
}

json_t *profi_json_parse(struct profi_json_pool *pool, const char *bytes, size_t size,
			 struct profi_phrase *why)
{
	size_t start = length_of_bom(bytes, size), first = profi_json_leading_space(bytes, size);

	if (first == size)
		return refuse(why, "it is empty");
	if (bytes[first] != '{')
		return refuse(why, "it is not a JSON profile in UTF-8, as PROF_OUTPUT=run.json "
				   "writes one, nor an HTML report");
	return scan_and_parse(pool, bytes + start, size - start, why);
}

static const char *long_number(const json_t *value)
{
	const char *text = json_string_value(value);

	return text && !*text && json_string_length(value) > 1 ? text + 1 : NULL;
}

/* The scale is a power of ten. Further digits are dropped, unless the number must be whole. */
static bool scale_digits(const char *text, uint64_t scale, uint64_t *result)
{
	uint64_t sum = 0, part = scale;

	for (; is_digit(*text); text++)
		if (__builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, *text - '0', &sum))
			return false;
	if (__builtin_mul_overflow(sum, scale, &sum))
		return false;
	for (text += *text == '.'; is_digit(*text); text++) {
		part /= 10;
		if (__builtin_add_overflow(sum, part * (uint64_t)(*text - '0'), &sum) ||
		    (scale == 1 && *text != '0'))
			return false;
	}
	*result = sum;
	return !*text;
}

static bool scale_number(const json_t *value, uint64_t scale, uint64_t *result)
{
	double scaled;

	if (json_is_integer(value))
		return !__builtin_mul_overflow(json_integer_value(value), scale, result);
	if (!json_is_real(value))
		return long_number(value) && scale_digits(long_number(value), scale, result);
	scaled = json_real_value(value) * (double)scale;
	if (scaled < 0 || scaled >= 0x1p64)
		return false;
	*result = (uint64_t)(scaled < 0x1p52 ? scaled + 0.5 : scaled);
	return scale > 1 || (double)*result == scaled;
}

bool profi_json_as_count(const json_t *value, uint64_t *count)
{
	return scale_number(value, 1, count);
}

bool profi_json_as_seconds(const json_t *value, uint64_t *ns)
{
	return scale_number(value, NS_PER_S, ns);
}

bool profi_json_as_real(const json_t *value, double *real)
{
	const char *digits = long_number(value);
	char *end;

	*real = digits ? strtod(digits, &end) : json_number_value(value);
	return digits ? !*end && isfinite(*real) : json_is_number(value);
}

const char *profi_json_as_text(const json_t *value)
{
	const char *text = json_string_value(value);

	return text && strlen(text) == json_string_length(value) ? text : NULL;
}
