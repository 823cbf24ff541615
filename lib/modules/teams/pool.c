/* SPDX-License-Identifier: MIT */
/* A fixed number of detours, since a process may be forbidden to make code as it runs. */
#include "base/hash.h"
#include "modules/teams/detour.h"

#ifdef PROFI_DETOUR_STUB

#define COUNT 512
#define STUB_BYTES 16
#define TEXT_OF(number) #number
#define TEXT(number) TEXT_OF(number)

enum state {
	FREE,
	TAKEN,
	READY
};

/* So that a full pool does not cost a task a search of all of it. */
enum {
	MAX_PROBES = 32
};

_Static_assert(sizeof(struct profi_detour) == 24, "the stubs step by this size");

struct profi_detour profi_detours[COUNT] PROF_IMPL_HIDDEN;
extern const char profi_detour_stubs[] PROF_IMPL_HIDDEN;

/* clang-format off */
__asm__(".pushsection .text\n"
	".balign " TEXT(STUB_BYTES) "\n"
	".globl profi_detour_stubs\n"
	".hidden profi_detour_stubs\n"
	".type profi_detour_stubs, %function\n"
	"profi_detour_stubs:\n"
	".cfi_startproc\n"
	".set .Loffset, 0\n"
	".rept " TEXT(COUNT) "\n"
	PROFI_DETOUR_STUB("profi_detours+.Loffset")
	".balign " TEXT(STUB_BYTES) "\n"
	".set .Loffset, .Loffset + 24\n"
	".endr\n"
	".cfi_endproc\n"
	".size profi_detour_stubs, . - profi_detour_stubs\n"
	".popsection");
/* clang-format on */

/* One that another thread is filling in is passed over, so two may come to be alike. */
static bool is_or_becomes(struct profi_detour *detour, const struct profi_detour *wanted)
{
	uint32_t state = __atomic_load_n(&detour->state, __ATOMIC_ACQUIRE);

	if (state == FREE && __atomic_compare_exchange_n(&detour->state, &state, TAKEN, false,
							 __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE)) {
		detour->hook = wanted->hook;
		detour->function = wanted->function;
		detour->entry = wanted->entry;
		detour->is_libgomp = wanted->is_libgomp;
		__atomic_store_n(&detour->state, READY, __ATOMIC_RELEASE);
		return true;
	}
	return state == READY && detour->function == wanted->function &&
	       detour->hook == wanted->hook && detour->entry == wanted->entry;
}

uintptr_t profi_detour_get(struct profi_detour wanted)
{
	uint64_t hash = profi_hash_mix(wanted.entry, wanted.function);

	for (unsigned probe = 0; probe < MAX_PROBES; probe++) {
		size_t at = (hash + probe) % COUNT;

		if (is_or_becomes(&profi_detours[at], &wanted))
			return (uintptr_t)profi_detour_stubs + at * STUB_BYTES;
	}
	return 0;
}

bool profi_is_detour(uintptr_t address)
{
	return address - (uintptr_t)profi_detour_stubs < (uintptr_t)COUNT * STUB_BYTES;
}

#else

uintptr_t profi_detour_get(struct profi_detour wanted)
{
	(void)wanted;
	return 0;
}

bool profi_is_detour(uintptr_t address)
{
	(void)address;
	return false;
}

#endif
