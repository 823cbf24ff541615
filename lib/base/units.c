/* SPDX-License-Identifier: MIT */
#include "base/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* From here on, three digits round to 1000. */
#define NEXT_UNIT 999.5

static const struct profi_figure unavailable = {"-"};

__attribute__((format(printf, 1, 2))) static struct profi_figure figure_of(const char *format, ...)
{
	struct profi_figure figure;
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(figure.text, sizeof figure.text, format, arguments);
	va_end(arguments);
	return figure;
}

static struct profi_figure three_digits(double x, const char *prefix, const char *unit)
{
	const char *space = *prefix || *unit ? " " : "";
	int decimals = (x < 99.95) + (x < 9.995);

	if (!isfinite(x))
		return unavailable;
	if (x < 1e7 && x >= 0)
		return figure_of("%.*f%s%s%s", decimals, x, space, prefix, unit);
	return figure_of("%.1e%s%s%s", x, space, prefix, unit);
}

struct profi_figure profi_figure_count(uint64_t count)
{
	struct profi_figure figure = {""};
	char digits[24];
	int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
	char *out = figure.text;

	for (int i = 0; i < length; i++) {
		if (i && (length - i) % 3 == 0)
			*out++ = ',';
		*out++ = digits[i];
	}
	return figure;
}

struct profi_figure profi_figure_time(double ns)
{
	if (ns >= NEXT_UNIT * 1e6)
		return three_digits(ns / 1e9, "", "s");
	if (ns >= NEXT_UNIT * 1e3)
		return three_digits(ns / 1e6, "m", "s");
	if (ns >= NEXT_UNIT)
		return three_digits(ns / 1e3, "u", "s");
	return figure_of("%.0f ns", ns);
}

struct profi_figure profi_figure_amount(double amount, const char *unit)
{
	static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E", "Z", "Y"};
	size_t i = 0;

	if (amount < NEXT_UNIT)
		return figure_of("%.3g%s%s", amount, *unit ? " " : "", unit);
	for (; amount >= NEXT_UNIT && i + 1 < sizeof prefixes / sizeof *prefixes; i++)
		amount /= 1e3;
	return three_digits(amount, prefixes[i], unit);
}

struct profi_figure profi_figure_share(double part, double whole)
{
	double percent;

	if (whole <= 0)
		return unavailable;
	percent = 100 * part / whole;
	if (percent > 0 && percent < 0.05)
		return (struct profi_figure){"<0.1%"};
	return figure_of(percent < 1e4 ? "%.1f%%" : "%.0e%%", percent);
}

struct profi_figure profi_figure_rate(double amount, double ns)
{
	double rate;

	if (ns <= 0)
		return unavailable;
	rate = amount / ns;
	if (!(rate < 0.9995))
		return three_digits(rate, "", "");
	if (rate < 0.0005)
		return (struct profi_figure){"<0.001"};
	return figure_of("%.3f", rate);
}
