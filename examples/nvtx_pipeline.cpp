/* SPDX-License-Identifier: MIT */
/*
 * A program that knows NVTX and not prof. It needs no GPU.
 *
 *   c++ -I/usr/local/cuda/include nvtx_pipeline.cpp -pthread -ldl && prof run ./a.out
 */
#include <cstdio>
#include <numeric>
#include <nvtx3/nvtx3.hpp>
#include <thread>
#include <vector>

namespace
{

struct solver {
	static constexpr const char *name = "solver";
};

struct sweep {
	static constexpr const char *message = "sweep";
};

void smooth(std::vector<double> &field)
{
	NVTX3_FUNC_RANGE_IN(solver);

	for (int pass = 0; pass < 3; pass++) {
		const nvtx3::scoped_range_in<solver> range{
			nvtx3::registered_string_in<solver>::get<sweep>()};

		for (size_t i = 1; i + 1 < field.size(); i++)
			field[i] = (field[i - 1] + field[i] + field[i + 1]) / 3;
	}
}

/* The range begins on the main thread and ends on this one. */
void summarize(const std::vector<double> &field, nvtx3::range_handle pending, double *sum)
{
	*sum = std::accumulate(field.begin(), field.end(), 0.0);
	nvtx3::end_range(pending);
}

} // namespace

int main()
{
	std::vector<double> field(100000);
	double sum = 0;

	field[field.size() / 2] = 1;
	for (int step = 0; step < 10; step++) {
		const nvtx3::scoped_range range{"step"};

		smooth(field);
		std::thread(summarize, field, nvtx3::start_range("summary"), &sum).join();
	}
	nvtx3::mark("done");
	std::printf("sum %.3f\n", sum);
}
