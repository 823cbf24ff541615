/* SPDX-License-Identifier: MIT */
/*
 * The program's error handlers. One may leave by longjmp, which nothing can see, so the call that
 * failed is ended before its handler runs.
 */
#include "modules/mpi/call.h"
#include "modules/mpi/module.h"

/* Handlers of all kinds take two pointers, and then what the MPI adds: two more in Open MPI. */
typedef void handler_function(void *handle, int *code, void *third, void *fourth);

/* MPI passes no context to a handler, so each of the program's needs a function of its own. */
/* clang-format off */
#define EACH_RELAY(X) \
	X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
/* clang-format on */

enum {
	RELAYS = 16
};

static profi_mpi_function handlers[RELAYS];

__attribute__((noinline)) static void relay(int number, void *handle, int *code, void *third,
					    void *fourth)
{
	profi_mpi_function handler = __atomic_load_n(&handlers[number], __ATOMIC_ACQUIRE);
	enum profi_mpi_state state = profi_mpi_thread.state;

	profi_mpi_cut_short();
	((handler_function *)handler)(handle, code, third, fourth);
	profi_mpi_thread.state = state;
}

#define DEFINE_RELAY(number)                                                           \
	static void relay_##number(void *handle, int *code, void *third, void *fourth) \
	{                                                                              \
		relay(number, handle, code, third, fourth);                            \
	}
EACH_RELAY(DEFINE_RELAY)

profi_mpi_function profi_mpi_relay_for(profi_mpi_function handler)
{
#define NAME_RELAY(number) (profi_mpi_function) relay_##number,
	static const profi_mpi_function relays[RELAYS] = {EACH_RELAY(NAME_RELAY)};

	for (int i = 0; handler && i < RELAYS; i++) {
		profi_mpi_function held = NULL;

		/* The second case is a call that passes another copy of the wrappers. */
		if (__atomic_compare_exchange_n(&handlers[i], &held, handler, false,
						__ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE) ||
		    handler == relays[i] || handler == held)
			return relays[i];
	}
	return handler;
}
