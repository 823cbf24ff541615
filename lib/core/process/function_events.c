/* SPDX-License-Identifier: MIT */
#include "core/process/function_events.h"

#include "base/elf/naming.h"
#include "base/guard.h"
#include "base/process/stack.h"
#include "core/record/cost.h"
#include "core/record/switches.h"
#include "core/state/lookup.h"

#define FUNCTION_CLASS "function"

struct request {
	uintptr_t address;
	struct profi_name *event;
};

static void name_function(void *arg)
{
	struct request *request = arg;
	const struct profi_code code = profi_code_find(request->address);
	char text[4096];

	if (!code.file)
		return;
	profi_name_function(code, text, sizeof text);
	request->event = profi_register(&profi_registry.events, text, NULL, 0);
	if (!request->event)
		return;
	profi_lock();
	profi_measure_overhead();
	/* One that the program has timed under that name stays the program's. */
	if (!request->event->first_log && !request->event->class_name) {
		profi_give_trait(request->event->id, PROFI_IS_FUNCTION);
		profi_set_class(request->event->id, FUNCTION_CLASS);
	}
	profi_unlock();
}

const struct profi_name *profi_function_event(struct prof_impl_log *self, uintptr_t address)
{
	PROFI_GUARDED();
	struct request request = {address, NULL};
	struct profi_log *log = profi_log_of(self);
	uint64_t begun = profi_rare_begin(log);

	profi_on_spare_stack(name_function, &request);
	profi_rare_end(log, begun);
	return request.event;
}
