/* SPDX-License-Identifier: MIT */
/*
 * Heat spreads around a ring. Kokkos's kernels and copies appear under the program's events.
 *
 *	c++ -O2 -I/usr/include/trilinos kokkos_heat.cpp -lprof -ltrilinos_kokkoscore -o heat
 *	KOKKOS_PROFILE_LIBRARY=PREFIX/lib/prof/libprof-kokkos.so ./heat
 */
#include <Kokkos_Core.hpp>
#include <cstdio>
#include <prof.h>

constexpr int points = 10000;
constexpr int steps = 100;

using field = Kokkos::View<double *>;

static void advance(const field &now, const field &next)
{
	PROF_SCOPE("step");
	Kokkos::parallel_for(
		"diffuse", points, KOKKOS_LAMBDA(int i) {
			next(i) = 0.5 * now(i) +
				  0.25 * (now((i + points - 1) % points) + now((i + 1) % points));
		});
	PROF_FLOPS(4 * points);
	Kokkos::deep_copy(now, next);
}

static double simulate()
{
	PROF_SCOPE("simulate");
	field now("now", points), next("next", points);
	double heat = 0;

	Kokkos::parallel_for(
		"ignite", 1, KOKKOS_LAMBDA(int i) { now(i) = 1; });
	for (int step = 0; step < steps; step++)
		advance(now, next);
	Kokkos::parallel_reduce(
		"total heat", points, KOKKOS_LAMBDA(int i, double &sum) { sum += now(i); }, heat);
	return heat;
}

int main(int argc, char **argv)
{
	prof_init(&argc, &argv);
	Kokkos::initialize(argc, argv);
	std::printf("heat after %d steps: %.6f\n", steps, simulate());
	Kokkos::finalize();
	return 0;
}
