/* SPDX-License-Identifier: MIT */
#include "report/profiles.h"
#include "report/terminal.h"

struct record {
	char *fields[4 + PROFI_METRIC_COUNT];
	size_t count;
};

/* Reads one field by the grammar of RFC 4180, and nothing looser. */
static char *next_field(const char **text)
{
	const char *in = *text;
	char *field = repeated('\0', strlen(in));
	char *out = field;

	if (*in != '"') {
		*text += strcspn(in, ",\"\r\n");
		return memcpy(field, in, (size_t)(*text - in));
	}
	for (in++; in[0] != '"' || in[1] == '"'; in += *in == '"' ? 2 : 1) {
		assert_int_not_equal(*in, '\0');
		*out++ = *in;
	}
	*text = in + 1;
	return field;
}

static struct record next_record(const char **text)
{
	struct record record = {.count = 0};

	for (;; ++*text) {
		assert_true(record.count < LENGTH(record.fields));
		record.fields[record.count++] = next_field(text);
		if (**text != ',')
			break;
	}
	assert_int_equal(strncmp(*text, "\r\n", 2), 0);
	*text += 2;
	return record;
}

static const char *field(const struct record *header, const struct record *row, const char *key)
{
	assert_int_equal(row->count, header->count);
	for (size_t i = 0; i < header->count; i++) {
		if (strcmp(header->fields[i], key) == 0)
			return row->fields[i];
	}
	fail_with("no column is named %s", key);
}

/* Undoes the escapes as prof-profile(5) describes them. */
static const char *name_in(const char *in)
{
	char *name = repeated('\0', strlen(in));

	in += *in == '\'';
	for (char *out = name; *in; out++) {
		if (in[0] == '\\' && in[1] == 'x') {
			*out = (char)strtol(format("%.2s", in + 2), NULL, 16);
			in += 4;
		} else {
			*out = *in;
			in += *in == '\\' ? 2 : 1;
		}
	}
	return name;
}

TEST(agrees_with_json_in_every_figure)
{
	struct profi_profile *p = solver_profile(4);
	json_t *events = member(parse_profile(report_as(p, "r.json")), "events");
	const char *text = report_as(p, "r.csv");
	struct record header = next_record(&text);

	for (size_t i = 0; i < 4; i++) {
		struct record row = next_record(&text);
		json_t *event = json_array_get(events, i);
		const char *key;
		json_t *value;

		assert_string_equal(field(&header, &row, "stage"), text_of(event, "stage"));
		assert_string_equal(field(&header, &row, "name"), text_of(event, "name"));
		json_object_foreach(event, key, value)
		{
			if (json_is_number(value))
				assert_real_equal(strtod(field(&header, &row, key), NULL),
						  json_number_value(value));
		}
	}
	assert_string_equal(text, "");
}

TEST(what_is_undefined_is_an_empty_field)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	struct record header, row;
	const char *text;

	profi_profile_row(p, PROFI_ROW_EVENT, "main", "a")->flags = PROF_INFO_OPEN | PROF_INFO_TORN;
	text = report_as(p, "r.csv");
	header = next_record(&text);
	row = next_record(&text);
	assert_string_equal(field(&header, &row, "calls"), "0");
	assert_string_equal(field(&header, &row, "min_s"), "");
	assert_string_equal(field(&header, &row, "flags"), "open torn");
}

TEST(hostile_names_stay_text_and_can_be_recovered)
{
	const char *text = report_as(hostile_profile(), "r.csv");
	struct record header;

	terminal_columns(text, "\r\n");
	header = next_record(&text);
	for (size_t i = 0; i < LENGTH(hostile_names); i++) {
		struct record row = next_record(&text);
		const char *name = field(&header, &row, "name");

		terminal_columns(name, "\n");
		assert_int_equal(strspn(name + strspn(name, " \n"), "=+-@"), 0);
		assert_string_equal(name_in(name), hostile_names[i]);
		assert_string_equal(field(&header, &row, "class"), name);
	}
	assert_string_equal(text, "");
}
