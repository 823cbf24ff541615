/* SPDX-License-Identifier: MIT */
/* The calls of NVTX, in each of their forms, and the slots through which they come here. */
#include "modules/nvtx/module.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* What a push and a pop give with no tool. */
enum {
	NOT_TRACKED = -2
};

static inline struct profi_label *narrow_label(struct profi_ranges *ranges,
					       const struct profi_label *domain, const char *text)
{
	return profi_ranges_label(ranges, &profi_nvtx_messages, domain, text);
}

static bool is_same_ascii(const char *narrow, const wchar_t *wide)
{
	size_t i = 0;

	while ((signed char)narrow[i] > 0 && (wchar_t)(unsigned char)narrow[i] == wide[i])
		i++;
	return !narrow[i] && !wide[i];
}

static struct profi_label *wide_label(struct profi_ranges *ranges, const struct profi_label *domain,
				      const wchar_t *text)
{
	PROFI_OWN_WORK(ranges->log);
	struct profi_label **recent = profi_ranges_guess(ranges, text);

	if (!*recent || !text || (*recent)->site.key.scope != domain ||
	    !is_same_ascii((*recent)->site.label, text))
		*recent = profi_nvtx_wide_label(&profi_nvtx_messages, domain, text);
	return *recent;
}

static inline struct profi_label *message_label(struct profi_ranges *ranges,
						const struct profi_label *domain,
						const struct profi_nvtx_attributes *attributes)
{
	bool is_whole = attributes && attributes->size >= sizeof *attributes;
	int32_t type = is_whole ? attributes->message_type : 0;
	const char *text = NULL;

	if (type == PROFI_NVTX_REGISTERED && attributes->message) {
		struct profi_label *label = (struct profi_label *)attributes->message;

		if (PROF_IMPL_LIKELY(label->site.key.scope == domain))
			return label;
		text = label->site.label;
	} else if (type == PROFI_NVTX_NARROW) {
		text = attributes->message;
	} else if (type == PROFI_NVTX_WIDE) {
		return wide_label(ranges, domain, attributes->message);
	}
	return narrow_label(ranges, domain, text);
}

static inline size_t stack_of(const struct profi_label *domain)
{
	return domain ? domain->number : 0;
}

static void mark(struct profi_ranges *ranges, const struct profi_label *label)
{
	profi_range_start(ranges, profi_event_of(label));
	profi_range_stop(ranges, profi_event_of(label));
}

/* A mark, a start and a push, for one way of giving the domain and the message. */
/* NOLINTBEGIN(bugprone-macro-parentheses): these are lists of parameters */
#define FORM(form, parameters, domain, label_of)                                              \
	static void mark_##form parameters                                                    \
	{                                                                                     \
		struct profi_ranges *ranges = profi_ranges();                                 \
                                                                                              \
		if (ranges)                                                                   \
			mark(ranges, label_of(ranges, domain, message));                      \
	}                                                                                     \
	static uint64_t start_##form parameters                                               \
	{                                                                                     \
		struct profi_ranges *ranges = profi_ranges();                                 \
                                                                                              \
		return ranges ? profi_nvtx_span_begin(label_of(ranges, domain, message)) : 0; \
	}                                                                                     \
	static int push_##form parameters                                                     \
	{                                                                                     \
		struct profi_ranges *ranges = profi_ranges();                                 \
                                                                                              \
		if (!ranges)                                                                  \
			return NOT_TRACKED;                                                   \
		return profi_ranges_push(ranges, stack_of(domain),                            \
					 profi_event_of(label_of(ranges, domain, message)));  \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
FORM(narrow, (const char *message), NULL, narrow_label)
FORM(wide, (const wchar_t *message), NULL, wide_label)
FORM(attributes, (const struct profi_nvtx_attributes *message), NULL, message_label)
FORM(in_domain, (const struct profi_label *domain, const struct profi_nvtx_attributes *message),
     domain, message_label)
/* clang-format on */

static inline int pop_in_domain(const struct profi_label *domain)
{
	struct profi_ranges *ranges = profi_ranges();

	if (!ranges)
		return NOT_TRACKED;
	return profi_ranges_pop(ranges, stack_of(domain),
				domain ? domain->site.label : "NVTX range");
}

static int pop(void)
{
	return pop_in_domain(NULL);
}

static void end_in_domain(const struct profi_label *domain, uint64_t id)
{
	(void)domain;
	profi_nvtx_span_end(id);
}

/* These four do not start prof, as libraries call them before the program has given settings. */
static struct profi_label *register_narrow(const struct profi_label *domain, const char *text)
{
	return profi_label(&profi_nvtx_messages, domain, text);
}

static struct profi_label *register_wide(const struct profi_label *domain, const wchar_t *text)
{
	return profi_nvtx_wide_label(&profi_nvtx_messages, domain, text);
}

static struct profi_label *create_narrow(const char *name)
{
	return profi_label(&profi_nvtx_domains, NULL, name);
}

static struct profi_label *create_wide(const wchar_t *name)
{
	return profi_nvtx_wide_label(&profi_nvtx_domains, NULL, name);
}

/* By NVTX's numbers for its calls. It makes those that get no handler do nothing. */
#define SLOT(number, handler) [number] = (profi_nvtx_handler)(handler)

static const profi_nvtx_handler core_handlers[] = {
	SLOT(1, mark_attributes),
	SLOT(2, mark_narrow),
	SLOT(3, mark_wide),
	SLOT(4, start_attributes),
	SLOT(5, start_narrow),
	SLOT(6, start_wide),
	SLOT(7, profi_nvtx_span_end),
	SLOT(8, push_attributes),
	SLOT(9, push_narrow),
	SLOT(10, push_wide),
	SLOT(11, pop),
};

static const profi_nvtx_handler domain_handlers[] = {
	SLOT(1, mark_in_domain), SLOT(2, start_in_domain), SLOT(3, end_in_domain),
	SLOT(4, push_in_domain), SLOT(5, pop_in_domain),   SLOT(10, register_narrow),
	SLOT(11, register_wide), SLOT(12, create_narrow),  SLOT(13, create_wide),
};

static bool fill(const struct profi_nvtx_callbacks *callbacks, unsigned table,
		 const profi_nvtx_handler *handlers, size_t handler_count)
{
	profi_nvtx_handler **slots;
	unsigned count;

	if (!callbacks->get_slots(table, &slots, &count))
		return false;
	for (size_t i = 0; i < handler_count && i < count; i++)
		if (handlers[i] && slots[i])
			__atomic_store_n(slots[i], handlers[i], __ATOMIC_RELEASE);
	return true;
}

int InitializeInjectionNvtx2(const void *(*get_export_table)(uint32_t which))
{
	const struct profi_nvtx_callbacks *callbacks = get_export_table(PROFI_NVTX_CALLBACKS);

	if (!callbacks || !fill(callbacks, PROFI_NVTX_CORE, core_handlers, LENGTH(core_handlers))) {
		profi_uncounted("NVTX", "a library's version of NVTX has no table of callbacks");
		return 0;
	}
	/* An NVTX that lacks this table has no domains either. */
	fill(callbacks, PROFI_NVTX_DOMAINS, domain_handlers, LENGTH(domain_handlers));
	return 1;
}
