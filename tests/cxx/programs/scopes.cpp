/* SPDX-License-Identifier: MIT */
/* C++'s ways of naming and leaving a scope. Prints how many names it evaluated and caught. */
#include "shared.h"

#include <cstdio>
#include <string>

#if __cplusplus >= 201703L
#include <string_view>
using view = std::string_view;
#else
struct view {
	const char *text;
	size_t length;

	constexpr view(const char *first = nullptr, size_t count = 0) : text(first), length(count)
	{
	}

	const char *data() const
	{
		return text;
	}

	size_t size() const
	{
		return length;
	}
};
#endif

/* A library's own string: it converts as well, and cannot be copied. */
struct bytes : view {
	bytes() : view("another", 7)
	{
	}

	bytes(const bytes &) = delete;

	operator const char *() const
	{
		return data();
	}
};

static int evaluations, caught;
static char changing[] = "a!";

static std::string made(const char *text)
{
	evaluations++;
	return text;
}

static std::string refused()
{
	throw 7;
}

static void use_strings()
{
	std::string name = "string";

	PROF_SCOPE(name);
	name = "changed before the scope ends";
	PROF_STAGE_PUSH(made("stage"));
	PROF_START(made("a temporary that is ") + "on the heap");
	PROF_STOP(made("a temporary that is on the heap"));
	PROF_STAGE_POP();
	PROF_SCOPE(made("temporary"));
	PROF_ATTR_BEGIN(made("key"), view("values", 5));
	PROF_ATTR_END(view("keys", 3));
}

static void use_views()
{
	constexpr view constant(changing, 1);
	const std::string letters(1000, 'x');

	PROF_STAGE_PUSH(view("stages", 5));
	PROF_START(view("viewed", 4));
	PROF_STOP("view");
	PROF_STAGE_POP();
	PROF_START(constant);
	PROF_STOP(constant);
	changing[0]++;
	named(view());
	for (size_t length = 255; length <= 257; length++)
		named(view(letters.data(), length));
}

static void use_exceptions()
{
	PROF_SCOPE("catcher");
	try {
		throw_from_depth(2);
	} catch (int) {
		PROF_SCOPE("handler");
		caught++;
	}
	try {
		PROF_SCOPE(refused());
	} catch (int) {
		caught++;
	}
}

int main()
{
	auto lambda = [](const std::string &name) { PROF_SCOPE(name); };

	for (int i = 0; i < 3; i++) {
		use_strings();
		use_views();
		use_exceptions();
		from_other_file();
		in_header("from main");
		in_template<char>();
		named("literal");
		named("another");
		named(bytes());
		lambda(i ? "later" : "first");
	}
	std::printf("%d evaluated, %d caught\n", evaluations, caught);
	return 0;
}
