/* SPDX-License-Identifier: MIT */
/*
 * What a pair of PETSc's calls costs with the module preloaded. PETSc's own cost is that of the
 * same pair with callbacks that do nothing.
 */
#include <petscsys.h>

#include "measure.h"

enum {
	PAIRS = 20000,
	ROUNDS = 41,
	DEPTH = 6
};

static PetscLogEvent events[DEPTH + 1];

#if PETSC_VERSION_GE(3, 20, 0)
#define BEGIN_CALLBACK PetscLogHandlers[PETSC_LOG_HANDLER_MAX - 1].eventBegin
#define END_CALLBACK PetscLogHandlers[PETSC_LOG_HANDLER_MAX - 1].eventEnd
#define FIRST_PARAMETERS PetscLogHandler first, PetscLogEvent second
#else
#define BEGIN_CALLBACK PetscLogPLB
#define END_CALLBACK PetscLogPLE
#define FIRST_PARAMETERS PetscLogEvent first, int second
#endif

static PetscErrorCode ignore(FIRST_PARAMETERS, PetscObject a, PetscObject b, PetscObject c,
			     PetscObject d)
{
	(void)first, (void)second, (void)a, (void)b, (void)c, (void)d;
	return 0;
}

__attribute__((noinline)) static double time_pairs(double flops)
{
	double began_ns = now_ns();

	for (int i = 0; i < PAIRS; i++)
		if (PetscLogEventBegin(events[DEPTH], 0, 0, 0, 0) || PetscLogFlops(flops) ||
		    PetscLogEventEnd(events[DEPTH], 0, 0, 0, 0))
			give_up("PETSc has refused an event");
	return (now_ns() - began_ns) / PAIRS;
}

static double time_petsc_alone(double flops)
{
	__typeof__(BEGIN_CALLBACK) begin = BEGIN_CALLBACK, end = END_CALLBACK;
	double ns;

	BEGIN_CALLBACK = END_CALLBACK = ignore;
	ns = time_pairs(flops);
	BEGIN_CALLBACK = begin;
	END_CALLBACK = end;
	return ns;
}

static void measure(const char *name, double flops)
{
	double alone[ROUNDS], added[ROUNDS], ratios[ROUNDS];

	for (int round = 0; round < ROUNDS; round++) {
		double began_ns = now_ns(), floor_ns;

		read_counter_twice(PAIRS);
		floor_ns = (now_ns() - began_ns) / PAIRS;
		alone[round] = time_petsc_alone(flops);
		added[round] = time_pairs(flops) - alone[round];
		ratios[round] = added[round] / floor_ns;
	}
	printf("%-34s %10.0f %10.0f %10.2f\n", name, spread_of(alone, ROUNDS).median,
	       spread_of(added, ROUNDS).median, spread_of(ratios, ROUNDS).median);
}

int main(int argc, char **argv)
{
	PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
	if (!BEGIN_CALLBACK)
		give_up("prof's module is not following PETSc");
	for (int i = 0; i <= DEPTH; i++)
		PetscCall(PetscLogEventRegister((char[]){(char)('a' + i), '\0'}, 0, &events[i]));
	printf("PETSc %d.%d, per pair %15s %10s %10s %10s\n", PETSC_VERSION_MAJOR,
	       PETSC_VERSION_MINOR, "", "PETSc's ns", "prof's ns", "over floor");
	measure("event", 0);
	measure("event with flops", 2);
	for (int i = 0; i < DEPTH; i++)
		PetscCall(PetscLogEventBegin(events[i], 0, 0, 0, 0));
	measure("the same inside six others", 2);
	for (int i = DEPTH; i--;)
		PetscCall(PetscLogEventEnd(events[i], 0, 0, 0, 0));
	return (int)PetscFinalize();
}
