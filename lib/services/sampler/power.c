/* SPDX-License-Identifier: MIT */
#include "services/sampler/power.h"

#include <dirent.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"

/* AMD's zones bear this name too. Those of intel-rapl-mmio repeat the same counters. */
#define ZONE_PREFIX "intel-rapl:"

/* Over a longer time a counter may wrap twice, which nothing would show. */
#define LONGEST_INTERVAL_NS UINT64_C(120000000000)

enum {
	TEXT_SIZE = 32,
};

static bool read_text(const struct profi_power *power, const char *entry, const char *file,
		      char text[TEXT_SIZE])
{
	char path[PATH_MAX];

	return snprintf(path, sizeof path, "%s/%s/%s", power->folder, entry, file) < PATH_MAX &&
	       profi_read_kernel_file(path, text, TEXT_SIZE);
}

static bool read_number(const struct profi_power *power, const char *entry, const char *file,
			uint64_t *number)
{
	char text[TEXT_SIZE];

	if (!read_text(power, entry, file, text) || *text < '0' || *text > '9')
		return false;
	*number = strtoull(text, NULL, 10);
	return true;
}

static bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void add_zones(struct profi_power *power, DIR *folder, const char *kind)
{
	const struct dirent *entry;
	char name[TEXT_SIZE];

	rewinddir(folder);
	while ((entry = readdir(folder)) && power->zone_count < PROFI_MAX_ZONES) {
		struct profi_zone *zone = &power->zones[power->zone_count];
		size_t size = strlen(entry->d_name) + 1;

		if (!starts_with(entry->d_name, ZONE_PREFIX) || size > sizeof zone->entry ||
		    !read_text(power, entry->d_name, "name", name) || !starts_with(name, kind))
			continue;
		memcpy(zone->entry, entry->d_name, size);
		read_number(power, zone->entry, "max_energy_range_uj", &zone->range_uj);
		power->zone_count++;
	}
}

/* A package counts its sub-zones core and uncore, but not dram. psys counts the packages. */
void profi_power_open(struct profi_power *power, const char *folder)
{
	DIR *listing = opendir(folder);

	*power = (struct profi_power){.folder = folder};
	if (!listing)
		return;
	add_zones(power, listing, "package");
	add_zones(power, listing, power->zone_count ? "dram" : "psys");
	closedir(listing);
}

/* Adds what the zone has used since its last reading. False if that is past knowing. */
static bool add_energy(struct profi_zone *zone, uint64_t energy_uj, double *used_uj)
{
	uint64_t before_uj = zone->energy_uj;

	zone->energy_uj = energy_uj;
	if (energy_uj >= before_uj)
		*used_uj += (double)(energy_uj - before_uj);
	else if (zone->range_uj >= before_uj)
		*used_uj += (double)(zone->range_uj - before_uj + energy_uj);
	else
		return false;
	return true;
}

double profi_power_watts(struct profi_power *power, uint64_t now_ns)
{
	uint64_t interval_ns = now_ns - power->read_ns;
	bool is_known = power->zone_count && power->has_reading && interval_ns &&
			interval_ns <= LONGEST_INTERVAL_NS;
	double used_uj = 0;

	power->has_reading = false;
	for (uint32_t i = 0; i < power->zone_count; i++) {
		uint64_t energy_uj;

		/* The sum of the other zones would pass for the whole. */
		if (!read_number(power, power->zones[i].entry, "energy_uj", &energy_uj))
			return (double)NAN;
		is_known &= add_energy(&power->zones[i], energy_uj, &used_uj);
	}
	power->has_reading = true;
	power->read_ns = now_ns;
	/* A virtual machine may show counters that stand still. */
	return is_known && used_uj > 0 ? 1e3 * used_uj / (double)interval_ns : (double)NAN;
}
