/* SPDX-License-Identifier: MIT */
/*
 * The MPI_ functions, made from calls.def. They are weak, so that a program's own wrappers link,
 * and they call the next definition, so that other tools still see the call.
 */
#include "modules/mpi/call.h"
#include "modules/mpi/callers.h"
#include "modules/mpi/module.h"
#include "modules/mpi/wrapper_forms.h"

struct profi_mpi_entry {
	profi_mpi_function next;
	struct profi_mpi_frame frame;
};

static inline struct profi_mpi_route *resolved(struct profi_mpi_route *route)
{
	if (PROF_IMPL_UNLIKELY(!__atomic_load_n(&route->next, __ATOMIC_ACQUIRE)))
		profi_mpi_resolve(route);
	return route;
}

/* A callback may throw. A program that can has the unwinder, and no other is made to link it. */
__asm__(".weak __gcc_personality_v0\n.weak _Unwind_Resume");

static inline void leave_entered(struct profi_mpi_call *const *call)
{
	profi_mpi_leave(*call);
}

#define LEAVE_AT_THE_END(call) \
	__attribute__((cleanup(leave_entered), unused)) struct profi_mpi_call *const entered = call

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists and statements */
#define WRAP(name, parameters, body_arguments, body_parameters, ...) \
	static struct profi_mpi_route route_##name; \
	static int body_##name body_parameters { __VA_ARGS__ } \
	static int wrap_##name parameters \
	{ \
		const struct profi_mpi_route *route = resolved(&route_##name); \
		const struct profi_mpi_entry entry = {route->next, PROFI_MPI_CALLING_FRAME}; \
		return ((__typeof__(body_##name) *)route->body)body_arguments; \
	} \
	static int detour_##name parameters \
	{ \
		const struct profi_mpi_entry entry = {route_##name.library, PROFI_MPI_CALLING_FRAME}; \
		return body_##name body_arguments; \
	} \
	__typeof__(wrap_##name) MPI_##name __attribute__((weak, alias("wrap_" #name), visibility("default"))); \
	static struct profi_mpi_route route_##name = { \
		"PMPI_" #name, (profi_mpi_function)wrap_##name, (profi_mpi_function)detour_##name, \
		(profi_mpi_function)body_##name, (profi_mpi_function)PMPI_##name, NULL, NULL, false};
#include "modules/mpi/calls.def"
#undef WRAP

#define WRAP(name, ...) &route_##name,
struct profi_mpi_route *const profi_mpi_routes[] = {
#include "modules/mpi/calls.def"
	NULL
};
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */
