/* SPDX-License-Identifier: MIT */
/*
 * For the module's pure procedures: the recording calls that give a status, as subroutines. A
 * Fortran compiler would drop the call of a pure function whose result goes unused.
 */
#include <prof.h>

void prof_impl_fortran_set_place(prof_place_t place, int *result)
{
	*result = prof_set_place(place);
}

void prof_impl_fortran_span_begin(const char *name, prof_span_t *span, int *result)
{
	*result = prof_span_begin(name, span);
}

void prof_impl_fortran_span_end(prof_span_t *span, int *result)
{
	*result = prof_span_end(span);
}

void prof_impl_fortran_device_record(const char *name, uint64_t start_ns, uint64_t end_ns,
				     double flops, uint64_t bytes, int *result)
{
	*result = prof_device_record(name, start_ns, end_ns, flops, bytes);
}

void prof_impl_fortran_fence(int *result)
{
	*result = prof_fence();
}
