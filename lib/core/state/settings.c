/* SPDX-License-Identifier: MIT */
#include "core/state/settings.h"

#include <stdlib.h>
#include <string.h>

#include "base/values.h"
#include "core/state/feature.h"
#include "core/state/registry.h"

struct profi_setting *profi_setting_at(unsigned position)
{
	for (const struct profi_feature *const *feature = profi_features; *feature; feature++)
		for (struct profi_setting *const *each = (*feature)->settings; each && *each;
		     each++)
			if (position-- == 0)
				return *each;
	return NULL;
}

struct profi_setting *profi_setting_find(const char *name)
{
	PROFI_EACH_SETTING (setting)
		if (strcmp(name, setting->name) == 0)
			return setting;
	return NULL;
}

const char *profi_setting_text(const struct profi_setting *setting)
{
	const struct profi_name *value = PROFI_LOAD(setting->value);

	return value ? value->text : setting->initial;
}

bool profi_setting_is_on(const struct profi_setting *setting)
{
	return profi_truth_of(profi_setting_text(setting)) == 1;
}

bool profi_setting_will_be_on(const struct profi_setting *setting)
{
	bool is_settled = PROFI_LOAD(profi_registry.started) ||
			  PROFI_LOAD(setting->source) != PROFI_FROM_PROGRAM;
	const char *value = is_settled ? NULL : secure_getenv(setting->variable);
	int truth = value ? profi_truth_of(value) : -1;

	return truth < 0 ? profi_setting_is_on(setting) : truth;
}

double profi_setting_real(const struct profi_setting *setting)
{
	const char *value = profi_setting_text(setting);

	return profi_take_real(&value);
}
