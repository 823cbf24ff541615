/* SPDX-License-Identifier: MIT */
/*
 * Scopes in a template and a lambda, named by strings and views, and left by an exception.
 *
 *     c++ -std=c++17 -O2 sort.cpp -lprof -o sort && ./sort
 */
#include <prof.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

template <class T> static T median(std::string_view type, size_t count)
{
	PROF_SCOPE(type);
	auto fill = [count] {
		PROF_SCOPE("fill");
		if (count == 0)
			throw std::length_error("nothing has no median");
		std::vector<T> values(count);
		for (size_t i = 0; i < count; i++)
			values[i] = static_cast<T>(i * 7919 % count);
		PROF_BYTES(count * sizeof(T));
		return values;
	};
	std::vector<T> values = fill();

	PROF_SCOPE("sort " + std::to_string(count));
	std::sort(values.begin(), values.end());
	return values[count / 2];
}

int main()
{
	PROF_FUNCTION();
	try {
		for (size_t count : {100000U, 1000U, 0U}) {
			std::printf("%d\n", median<int>("int", count));
			std::printf("%g\n", median<double>("double", count));
		}
	} catch (const std::exception &error) {
		std::puts(error.what());
	}
	return 0;
}
