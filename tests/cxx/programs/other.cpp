/* SPDX-License-Identifier: MIT */
#include "shared.h"

void from_other_file()
{
	in_header("from other");
	in_template<char>();
	in_template<double>();
	named("literal");
}

struct cleanup {
	~cleanup()
	{
		PROF_SCOPE("destructor");
	}
};

void throw_from_depth(int depth)
{
	PROF_FUNCTION();
	if (depth)
		throw_from_depth(depth - 1);
	cleanup guard;
	PROF_SCOPE("thrower");
	throw 7;
}
