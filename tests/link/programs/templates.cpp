/* SPDX-License-Identifier: MIT */
/* A plug-in with sites wherever a static variable would keep it from unloading. */
#include "part.h"

inline void in_inline_function()
{
	PROF_FUNCTION();
	PROF_SCOPE("shared");
	PROF_FLOPS(5);
}

template <class T> void in_template()
{
	PROF_SCOPE(sizeof(T) == 1 ? "narrow" : "wide");
}

template <class T> struct holder {
	static void in_member()
	{
		PROF_FUNCTION();
		[] { PROF_SCOPE("in lambda"); }();
	}
};

static prof_event_t work(const char *name)
{
	PROF_SCOPE(name);
	in_inline_function();
	in_template<char>();
	in_template<double>();
	holder<char>::in_member();
	holder<double>::in_member();
	return prof_event("shared");
}

static void start()
{
	PROF_START("crossing");
}

static void stop()
{
#ifndef FORGET_TO_STOP
	PROF_STOP("crossing");
#endif
}

const struct part part = {work, start, stop};
