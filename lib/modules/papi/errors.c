/* SPDX-License-Identifier: MIT */
/* Turning PAPI's errors, which often mislead, into what a user can act on. */
#include <string.h>
#include <strings.h>

#include "base/phrase.h"
#include "modules/papi/library.h"
#include "services/counters/counters.h"

enum {
	CPU_COMPONENT = 0,
};

static bool spells(const char *start, const char *end, const char *word)
{
	return strlen(word) == (size_t)(end - start) && strncasecmp(start, word, strlen(word)) == 0;
}

/* A name is COMPONENT:::EVENT, or else the processor's. -1 if PAPI has no such component. */
static int component_named_in(const char *name)
{
	const char *end = strstr(name, ":::");

	for (int component = 0; end && component < profi_papi.num_components(); component++) {
		const PAPI_component_info_t *info = profi_papi.get_component_info(component);

		if (info && (spells(name, end, info->name) || spells(name, end, info->short_name)))
			return component;
	}
	return end ? -1 : CPU_COMPONENT;
}

static bool explain_if_disabled(unsigned counter, int component)
{
	const PAPI_component_info_t *info = profi_papi.get_component_info(component);
	struct profi_phrase why;

	if (!info || !info->disabled_reason[0])
		return false;
#ifdef PAPI_EDELAY_INIT
	/* One that starts at its first use has a reason until then. */
	if (info->disabled == PAPI_EDELAY_INIT)
		return false;
#endif
	why = profi_phrase_of("PAPI's %.64s component is disabled: %.256s", info->name,
			      info->disabled_reason);
	why.text[strcspn(why.text, "\n")] = 0;
	profi_counter_unavailable(counter, why.text);
	return true;
}

void profi_papi_explain_name(unsigned counter, const char *name, int error)
{
	int component = component_named_in(name);

	if (component < 0)
		profi_counter_unavailable(counter, "PAPI has no component of this name; "
						   "papi_component_avail lists them");
	else if (explain_if_disabled(counter, component))
		return;
	else if (error == PAPI_ENOMEM)
		profi_papi_explain_refusal(counter, component, error);
	else
		profi_counter_unavailable(counter, "PAPI knows no event of this name; papi_avail "
						   "and papi_native_avail list them");
}

static const char *meaning_of(int error)
{
	switch (error) {
	case PAPI_ENOEVNT:
	case PAPI_ENOCNTR:
	case PAPI_ENOSUPP:
		return "this machine does not support it; a virtual one often has no hardware "
		       "counters";
	case PAPI_EPERM:
		return "this user is forbidden to count it; see "
		       "/proc/sys/kernel/perf_event_paranoid";
	case PAPI_ECNFLCT:
	case PAPI_ECOUNT:
		return "it conflicts with the counters named before it, or no hardware counter is "
		       "free";
#ifdef PAPI_EMULPASS
	case PAPI_EMULPASS:
		return "the device needs several passes over the same work to count it";
#endif
	case PAPI_EISRUN:
		return "the program was already counting with the same PAPI component on this "
		       "thread";
	default:
		return "PAPI cannot count it";
	}
}

void profi_papi_explain_refusal(unsigned counter, int component, int error)
{
	const struct profi_phrase why =
		profi_phrase_of("%s (PAPI: %s)", meaning_of(error), profi_papi_error_text(error));

	if (!explain_if_disabled(counter, component))
		profi_counter_unavailable(counter, why.text);
}
