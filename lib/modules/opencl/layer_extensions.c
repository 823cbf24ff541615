/*
 * Calls of extensions, whose addresses a program gets from the driver, so that they pass by the
 * loader. It is given a stand-in for each that enqueues work. All their parameters are integers or
 * pointers, so one form serves, whatever their number.
 */
#include "modules/opencl/layer.h"

enum {
	MAX_WORDS = 16,
	EVENT_AFTER_SIZE = 3, /* with the wait list and its length between them */
};

#define WORDS(X)                                                                                \
	X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8), X(9), X(10), X(11), X(12), X(13), \
		X(14), X(15)
#define PARAMETER(i) uintptr_t word_##i
#define ARGUMENT(i) word_##i
#define ELEMENT(i) words[i]

typedef uintptr_t(CL_API_CALL *any_call)(WORDS(PARAMETER));

struct extension {
	any_call call;
	char name[64];
	unsigned size_at; /* the position of a transfer's size, or 0 */
};

/* Like the markers and barriers of the core, these have no work to time. */
static bool does_work(const char *name)
{
	static const char *const idle[] = {"Acquire", "Release",   "Wait",
					   "Signal",  "MemAdvise", "SVMFree"};

	if (strncmp(name, "clEnqueue", strlen("clEnqueue")) != 0)
		return false;
	for (size_t i = 0; i < sizeof idle / sizeof *idle; i++)
		if (strncmp(name + strlen("clEnqueue"), idle[i], strlen(idle[i])) == 0)
			return false;
	return true;
}

static unsigned size_position(const char *name)
{
	static const struct {
		const char *name;
		unsigned size_at;
	} transfers[] = {
		{"clEnqueueMemcpyINTEL", 4},   {"clEnqueueMemFillINTEL", 4},
		{"clEnqueueMemsetINTEL", 3},   {"clEnqueueSVMMemcpyARM", 4},
		{"clEnqueueSVMMemFillARM", 4},
	};

	for (size_t i = 0; i < sizeof transfers / sizeof *transfers; i++)
		if (strcmp(name, transfers[i].name) == 0)
			return transfers[i].size_at;
	return 0;
}

static uintptr_t transfer(const struct extension *extension, uintptr_t *words)
{
	uintptr_t *event_word = &words[extension->size_at + EVENT_AFTER_SIZE], result;
	cl_event own = NULL, *event = (cl_event *)*event_word;

	if (!event)
		*event_word = (uintptr_t)&own;
	result = extension->call(WORDS(ELEMENT));
	*event_word = (uintptr_t)event;
	if ((cl_int)result == CL_SUCCESS)
		profi_cl_enqueued(extension->name, (cl_command_queue)words[0], event, own,
				  words[extension->size_at], false);
	return result;
}

static void report(const char *name)
{
	PROFI_KEEP_ERRNO();

	if (profi_self() && !profi_cl_elected()->has_span(NULL))
		profi_uncounted(name, "the layer cannot time the work of this extension; "
				      "prof_cl_span_begin and prof_cl_span_end around it can");
}

/* A command buffer is among those that have no times: on PoCL its event spans none of its work. */
static uintptr_t enqueue(const struct extension *extension, uintptr_t *words)
{
	uintptr_t result;

	if (extension->size_at)
		return transfer(extension, words);
	result = extension->call(WORDS(ELEMENT));
	/* One that maps memory gives an address, and not an error code. */
	if ((cl_int)result == CL_SUCCESS || strstr(extension->name, "Map"))
		report(extension->name);
	return result;
}

/* clang-format off */
#define SLOTS(X) \
	X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) \
	X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31)
/* clang-format on */

/* One for each function of each driver. Filled in under the lock, and then never changed. */
static struct extension extensions[32];

#define STAND_IN(slot)                                                 \
	static uintptr_t CL_API_CALL stand_in_##slot(WORDS(PARAMETER)) \
	{                                                              \
		uintptr_t words[MAX_WORDS] = {WORDS(ARGUMENT)};        \
                                                                       \
		return enqueue(&extensions[slot], words);              \
	}
SLOTS(STAND_IN)

#define ADDRESS(slot) stand_in_##slot,
static const any_call stand_ins[] = {SLOTS(ADDRESS)};

static void *stand_in_for(const char *name, void *address)
{
	const size_t count = sizeof stand_ins / sizeof *stand_ins;
	struct extension wanted = {.call = (any_call)address};
	size_t slot = 0;

	if (!address || !does_work(name))
		return address;
	strncat(wanted.name, name, sizeof wanted.name - 1);
	wanted.size_at = size_position(name);
	profi_cl_layer_lock();
	while (slot < count && extensions[slot].call && extensions[slot].call != wanted.call)
		slot++;
	if (slot < count && !extensions[slot].call)
		extensions[slot] = wanted;
	profi_cl_layer_unlock();
	if (slot < count)
		return (void *)stand_ins[slot];
	report(name);
	return address;
}

static void *CL_API_CALL get_address(const char *name)
{
	return stand_in_for(name, profi_cl_next->clGetExtensionFunctionAddress(name));
}

static void *CL_API_CALL get_address_for(cl_platform_id platform, const char *name)
{
	return stand_in_for(
		name, profi_cl_next->clGetExtensionFunctionAddressForPlatform(platform, name));
}

void profi_cl_wrap_extensions(cl_icd_dispatch *table)
{
	table->clGetExtensionFunctionAddress = get_address;
	table->clGetExtensionFunctionAddressForPlatform = get_address_for;
}
