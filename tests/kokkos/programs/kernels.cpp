/* SPDX-License-Identifier: MIT */
#include "kernels.h"

#include <Kokkos_Core.hpp>

namespace physics
{

struct edge {
};

template <int order> struct smooth {
	void operator()(int) const
	{
	}
	void operator()(edge, int) const
	{
	}
};

} // namespace physics

static void initialize()
{
	Kokkos::initialize();
}

static void run_for(const char *label)
{
	Kokkos::parallel_for(std::string(label), 10, physics::smooth<2>());
}

static int run_reduce(const char *label)
{
	int total = 0;

	Kokkos::parallel_reduce(
		std::string(label), 10, [](int i, int &sum) { sum += i; }, total);
	return total;
}

static int run_scan(const char *label)
{
	int total = 0;

	Kokkos::parallel_scan(
		std::string(label), 10, [](int i, int &sum, bool) { sum += i; }, total);
	return total;
}

static void run_unlabelled()
{
	Kokkos::parallel_for(10, physics::smooth<2>());
	Kokkos::parallel_for(Kokkos::RangePolicy<physics::edge>(0, 10), physics::smooth<2>());
	Kokkos::parallel_for(10, [](int) {});
}

static void copy(size_t bytes)
{
	Kokkos::View<char *> from("from", bytes), to("to", bytes);

	Kokkos::deep_copy(to, from);
}

static void copy_column(size_t side)
{
	Kokkos::View<char **, Kokkos::LayoutRight> square("square", side, side);
	Kokkos::View<char *> line("line", side);
	auto column = Kokkos::subview(square, Kokkos::ALL, 1);

	Kokkos::deep_copy(column, 'x');
	Kokkos::deep_copy(line, column);
	Kokkos::deep_copy(column, line);
	Kokkos::deep_copy(square, square);
}

static void *allocate(size_t bytes)
{
	return Kokkos::HostSpace().allocate("block", bytes);
}

static void release(void *data, size_t bytes)
{
	Kokkos::HostSpace().deallocate("block", data, bytes);
}

static void push(const char *label)
{
	Kokkos::Profiling::pushRegion(label);
}

static void mark(const char *label)
{
	Kokkos::Profiling::markEvent(label);
}

static void declare(const char *key, const char *value)
{
	Kokkos::Tools::declareMetadata(key, value);
}

static uint32_t create_section(const char *label)
{
	uint32_t id = 0;

	Kokkos::Profiling::createProfileSection(label, &id);
	return id;
}

const struct kokkos kokkos = {
	initialize,
	Kokkos::finalize,
	run_for,
	run_reduce,
	run_scan,
	run_unlabelled,
	copy,
	copy_column,
	allocate,
	release,
	push,
	Kokkos::Profiling::popRegion,
	mark,
	declare,
	create_section,
	Kokkos::Profiling::startSection,
	Kokkos::Profiling::stopSection,
	Kokkos::Profiling::destroyProfileSection,
};
