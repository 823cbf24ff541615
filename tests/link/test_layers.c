/* SPDX-License-Identifier: MIT */
/* The check that make lint runs on the folders of lib, on a small tree that breaks each rule. */
#include "support/test.h"

static const struct run *check(const char *file, const char *included)
{
	return run_shell("rm -rf lib && mkdir -p lib/base lib/core/state lib/modules/a lib/new && "
			 "echo '#include \"base/b.h\"' >lib/base/a.c && "
			 "echo '#include \"%s\"' >lib/%s && '" SOURCE_DIR "/.ci/check-layers' lib",
			 included, file);
}

TEST(a_folder_may_include_itself_and_those_above)
{
	assert_quiet(check("modules/a/x.c", "core/state/y.h"));
	assert_quiet(check("modules/a/x.c", "modules/a/y.h"));
}

TEST(a_folder_may_not_include_one_below_or_beside_it)
{
	assert_contains(assert_status(check("core/state/x.c", "core/record/y.h"), 1)->out,
			"core/state/x.c: includes core/record/y.h");
	assert_contains(assert_status(check("modules/a/x.c", "modules/b/y.h"), 1)->out,
			"modules/a/x.c: includes modules/b/y.h");
	assert_contains(assert_status(check("new/x.c", "base/a.h"), 1)->out, "in no layer");
}

TEST(units_may_not_include_each_other)
{
	assert_contains(assert_status(check("base/b.c", "base/a.h"), 1)->err, "base/b");
}
