/* SPDX-License-Identifier: MIT */
/* Sites in a header that two files include. No C++ header comes before prof's. */
#ifndef SHARED_H
#define SHARED_H

extern "C" {
#include <prof.h>
}

inline void in_header(const char *name)
{
	PROF_SCOPE("inline");
	PROF_SCOPE(name);
	PROF_FLOPS(1);
}

template <class T> void in_template()
{
	PROF_SCOPE(sizeof(T) == 1 ? "narrow" : "wide");
	[] { PROF_SCOPE("lambda in template"); }();
}

/* One site that sees a literal, then strings and views. */
template <class Name> void named(const Name &name)
{
	PROF_SCOPE(name);
}

void from_other_file();
void throw_from_depth(int depth);

#endif
