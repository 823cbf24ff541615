/* SPDX-License-Identifier: MIT */
#include "base/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* From here on, three digits round to 1000. */
#define NEXT_UNIT 999.5

static const struct profi_figure unavailable = {"-"};

static struct profi_figure three_digits(double x, const char *prefix, const char *unit)
{
	struct profi_figure figure;
	const char *space = *prefix || *unit ? " " : "";
	int decimals = (x < 99.95) + (x < 9.995);

	if (!isfinite(x))
		return unavailable;
	if (x < 1e7 && x >= 0)
		(void)snprintf(figure.text, sizeof figure.text, "%.*f%s%s%s", decimals, x, space,
			       prefix, unit);
	else
		(void)snprintf(figure.text, sizeof figure.text, "%.1e%s%s%s", x, space, prefix,
			       unit);
	return figure;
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
	struct profi_figure figure;

	if (ns >= NEXT_UNIT * 1e6)
		return three_digits(ns / 1e9, "", "s");
	if (ns >= NEXT_UNIT * 1e3)
		return three_digits(ns / 1e6, "m", "s");
	if (ns >= NEXT_UNIT)
		return three_digits(ns / 1e3, "u", "s");
	(void)snprintf(figure.text, sizeof figure.text, "%.0f ns", ns);
	return figure;
}

struct profi_figure profi_figure_amount(double amount, const char *unit)
{
	static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E", "Z", "Y"};
	struct profi_figure figure;
	size_t i = 0;

	if (amount < NEXT_UNIT) {
		(void)snprintf(figure.text, sizeof figure.text, "%.3g%s%s", amount,
			       *unit ? " " : "", unit);
		return figure;
	}
	for (; amount >= NEXT_UNIT && i + 1 < sizeof prefixes / sizeof *prefixes; i++)
		amount /= 1e3;
	return three_digits(amount, prefixes[i], unit);
}

struct profi_figure profi_figure_share(double part, double whole)
{
	struct profi_figure figure;
	double percent;

	if (whole <= 0)
		return unavailable;
	percent = 100 * part / whole;
	if (percent > 0 && percent < 0.05)
		return (struct profi_figure){"<0.1%"};
	(void)snprintf(figure.text, sizeof figure.text, percent < 1e4 ? "%.1f%%" : "%.0e%%",
		       percent);
	return figure;
}

struct profi_figure profi_figure_rate(double amount, double ns)
{
	struct profi_figure figure;
	double rate;

	if (ns <= 0)
		return unavailable;
	rate = amount / ns;
	if (!(rate < 0.9995))
		return three_digits(rate, "", "");
	if (rate < 0.0005)
		return (struct profi_figure){"<0.001"};
	(void)snprintf(figure.text, sizeof figure.text, "%.3f", rate);
	return figure;
}
