/* SPDX-License-Identifier: MIT */
/* The NVTX tool, loaded by NVTX's own C headers. */
#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>
#include <prof.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#include "support/json_details.h"
#include "support/process.h"

#define WITH_TOOL "NVTX_INJECTION64_PATH=" BUILD_DIR "/prof/libprof-nvtx.so"
#define NVTX_TEST(name, ...) ISOLATED_TEST(name, WITH_TOOL, "PROF_STRICT=1", __VA_ARGS__)

#define MESSAGE(type, member, value)                                       \
	(&(nvtxEventAttributes_t){.version = NVTX_VERSION,                 \
				  .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,   \
				  .messageType = NVTX_MESSAGE_TYPE_##type, \
				  .message.member = (value)})
#define TEXT(text) MESSAGE(ASCII, ascii, text)

enum {
	THREADS = 4,
	ROUNDS = 500
};

static json_t *profile_at_exit(void (*scenario)(void))
{
	assert_success(run_scenario(scenario, .env = {WITH_TOOL, "PROF_OUTPUT=run.json"}));
	return load_profile("run.json");
}

static double time_of(const json_t *profile, const char *name)
{
	return real_of(event_row(profile, "main", name), "time_s");
}

static void sleep_2ms(void)
{
	nanosleep(&(struct timespec){0, 2000000}, NULL);
}

NVTX_TEST(ranges_and_marks_nest_under_and_around_the_programs_events)
{
	json_t *profile;

	PROF_START("solve");
	for (int i = 0; i < 3; i++) {
		errno = EDOM;
		assert_int_equal(nvtxRangePushA("cycle"), 0);
		PROF_START("own");
		assert_int_equal(nvtxRangePushW(L"wide"), 1);
		assert_int_equal(nvtxRangePushEx(TEXT("ex")), 2);
		PROF_FLOPS(5);
		assert_int_equal(nvtxRangePop(), 2);
		assert_int_equal(nvtxDomainRangePop(NULL), 1);
		PROF_STOP("own");
		nvtxMarkA("mark");
		nvtxMarkW(L"mark");
		nvtxMarkEx(TEXT("mark"));
		nvtxDomainMarkEx(NULL, MESSAGE(UNICODE, unicode, L"mark"));
		assert_int_equal(nvtxRangePop(), 0);
		assert_int_equal(errno, EDOM);
	}
	PROF_STOP("solve");
	profile = profile_now();
	assert_tree(profile, "main", "solve(cycle(mark own(wide(ex))))");
	assert_int_equal(calls_in(profile, "main", "ex"), 3);
	assert_int_equal(calls_in(profile, "main", "mark"), 12);
	assert_real_equal(real_of(event_row(profile, "main", "cycle"), "flops"), 15);
	assert_string_equal(text_of(event_row(profile, "main", "wide"), "class"), "nvtx");
}

NVTX_TEST(wide_text_becomes_utf8_and_a_missing_message_has_a_name)
{
	wchar_t long_text[301] = {0};
	nvtxEventAttributes_t *too_short = TEXT("unseen");
	json_t *profile;

	nvtxMarkW((wchar_t[]){'a', 0xe9, 0x20ac, 0x1f600, 0xd800, 0});
	nvtxMarkW(wmemset(long_text, L'x', 300));
	too_short->size = 8;
	nvtxMarkEx(too_short);
	nvtxMarkEx(NULL);
	nvtxMarkEx(MESSAGE(REGISTERED, registered, NULL));
	nvtxMarkA(NULL);
	nvtxMarkW(NULL);
	nvtxMarkA("");
	profile = profile_now();
	assert_int_equal(
		calls_in(profile, "main", "a\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80\xef\xbf\xbd"), 1);
	assert_int_equal(calls_in(profile, "main", repeated('x', 300)), 1);
	assert_int_equal(calls_in(profile, "main", "(unnamed)"), 6);
}

NVTX_TEST(a_buffer_may_be_refilled_while_its_range_is_open)
{
	char buffer[8];
	wchar_t wide[8];

	for (int i = 0; i < 2; i++) {
		nvtxRangePushA(strcpy(buffer, "outer"));
		nvtxRangePushA(strcpy(buffer, "inner"));
		strcpy(buffer, "gone");
		nvtxMarkW(wcscpy(wide, L"in"));
		nvtxMarkW(wcscpy(wide, L"ink"));
		nvtxRangePop();
		nvtxRangePop();
	}
	assert_tree(profile_now(), "main", "outer(inner(in ink))");
	assert_int_equal(calls_in(profile_now(), "main", "inner"), 2);
}

NVTX_TEST(domains_keep_equal_names_and_registered_strings_apart)
{
	nvtxDomainHandle_t io = nvtxDomainCreateA("io"), mesh = nvtxDomainCreateW(L"mesh");
	nvtxStringHandle_t load = nvtxDomainRegisterStringA(io, "load");
	json_t *profile;

	/* None of that has started prof. */
	assert_int_equal(prof_set("clock", "monotonic"), 0);
	assert_ptr_equal(nvtxDomainRegisterStringW(io, L"load"), load);
	nvtxDomainRegisterStringA(io, "never used");
	assert_int_equal(nvtxRangePushA("load"), 0);
	assert_int_equal(nvtxDomainRangePushEx(io, MESSAGE(REGISTERED, registered, load)), 0);
	assert_int_equal(nvtxDomainRangePushEx(mesh, MESSAGE(REGISTERED, registered, load)), 0);
	assert_int_equal(nvtxDomainRangePop(mesh), 0);
	assert_int_equal(nvtxDomainRangePop(io), 0);
	nvtxDomainDestroy(io);
	nvtxDomainMarkEx(nvtxDomainCreateA("io"), TEXT("load"));
	assert_int_equal(nvtxRangePop(), 0);
	profile = profile_now();
	assert_tree(profile, "main", "load(io:load(mesh:load))");
	assert_int_equal(calls_in(profile, "main", "io:load"), 2);
	assert_null(find_event_row(profile, "main", "io:never used"));
}

NVTX_TEST(domains_and_the_programs_events_interleave_without_misuse)
{
	nvtxDomainHandle_t domain = nvtxDomainCreateA("d");
	json_t *profile;

	for (int i = 0; i < 3; i++) {
		nvtxRangePushA("first");
		PROF_START("own");
		nvtxDomainRangePushEx(domain, TEXT("second"));
		assert_int_equal(nvtxRangePop(), 0);
		PROF_STOP("own");
		assert_int_equal(nvtxDomainRangePushEx(domain, TEXT("second")), 1);
		assert_int_equal(nvtxDomainRangePop(domain), 1);
		sleep_2ms();
		assert_int_equal(nvtxDomainRangePop(domain), 0);
	}
	profile = profile_now();
	assert_problems(profile, "");
	assert_int_equal(calls_in(profile, "main", "first"), 3);
	assert_int_equal(calls_in(profile, "main", "own"), 3);
	assert_int_equal(calls_in(profile, "main", "d:second"), 3);
	assert_int_equal(count_of(event_row(profile, "main", "d:second"), "reentries"), 3);
	assert_true(time_of(profile, "d:second") > 0.0059);
}

static nvtxRangeId_t ids[4];

static void end_all(void)
{
	for (size_t i = 0; i < LENGTH(ids); i++)
		nvtxDomainRangeEnd(NULL, ids[i]);
}

NVTX_TEST(started_ranges_overlap_and_end_on_another_thread)
{
	json_t *profile;

	nvtxRangePushA("submit");
	ids[0] = nvtxRangeStartA("request");
	ids[1] = nvtxRangeStartW(L"request");
	ids[2] = nvtxRangeStartEx(TEXT("request"));
	ids[3] = nvtxDomainRangeStartEx(nvtxDomainCreateA("net"), TEXT("request"));
	nvtxRangePop();
	assert_problems(profile_now(), "uncounted:net:request=1 uncounted:request=3");
	sleep_2ms();
	join_thread(start_thread(end_all));
	profile = profile_now();
	assert_tree(profile, "main", "submit(net:request request)");
	assert_int_equal(calls_in(profile, "main", "request"), 3);
	assert_true(time_of(profile, "request") > 0.0059);
	assert_problems(profile, "");
}

static void annotate_numbered_steps(void)
{
	char name[32];

	meet();
	for (int i = 0; i < ROUNDS; i++) {
		nvtxRangeId_t id = nvtxRangeStartA("span");

		(void)snprintf(name, sizeof name, "step %d", i);
		assert_int_equal(nvtxRangePushA(name), 0);
		nvtxRangeEnd(id);
		assert_int_equal(nvtxRangePop(), 0);
	}
}

SCENARIO(threads_with_numbered_steps)
{
	on_threads(THREADS, annotate_numbered_steps);
}

TEST(each_thread_has_its_own_stack_and_all_agree_on_names)
{
	json_t *profile = profile_at_exit(threads_with_numbered_steps);

	assert_int_equal(calls_in(profile, "main", "span"), THREADS * ROUNDS);
	assert_int_equal(calls_in(profile, "main", "step 99"), THREADS);
	assert_int_equal(calls_in(profile, "main", "step #"), THREADS * (ROUNDS - 100));
	assert_problems(profile, "name_limit:step #=1");
}

SCENARIO(endless_names)
{
	long before_kib = 0;
	char name[64];

	for (unsigned i = 0; i < 200000; i++) {
		if (i == 20000)
			before_kib = resident_kib();
		(void)snprintf(name, sizeof name, "copy %u to 0x%x", i, i * 0xabU);
		nvtxMarkEx(MESSAGE(REGISTERED, registered, nvtxDomainRegisterStringA(NULL, name)));
		(void)snprintf(name, sizeof name, "%c%c%c%c", 'a' + i % 26, 'a' + i / 26 % 26,
			       'a' + i / 676 % 26, 'a' + i / 17576);
		nvtxMarkA(name);
	}
	assert_no_growth_since(before_kib);
}

TEST(names_without_end_take_bounded_memory_and_lose_no_call)
{
	json_t *profile = profile_at_exit(endless_names);

	assert_int_equal(calls_in(profile, "main", "copy # to #"), 200000 - 100);
	assert_int_equal(calls_in(profile, "main", "(other NVTX names)"), 200000 - (10000 - 101));
	assert_problems(profile, "name_limit:(other NVTX names)=1 name_limit:copy # to #=1");
}

static void push_kinds(const char *pattern)
{
	char name[128];

	for (int id = 0; id < 120 * 150; id++) {
		(void)snprintf(name, sizeof name, pattern, 'a' + id % 120 / 26, 'a' + id % 120 % 26,
			       id);
		nvtxRangePushA(name);
		if (id % 2) {
			nvtxRangePop();
			nvtxRangePop();
		}
	}
}

SCENARIO(numbered_kinds)
{
	push_kinds("%c%c %d");
	nvtxMarkA("late 1");
	nvtxMarkA("late 2");
}

TEST(kinds_stay_apart_past_the_limit_on_names)
{
	json_t *profile = profile_at_exit(numbered_kinds);

	assert_int_equal(count_of(tree_node(profile, "main", "aa #/ab #"), "calls"), 150 - 84);
	assert_int_equal(calls_in(profile, "main", "late #"), 2);
	assert_null(find_event_row(profile, "main", "(other NVTX names)"));
}

SCENARIO(pytorch)
{
	push_kinds("aten::%c%c2d, op_id = %d");
	push_kinds("aten::%c%c2d, seq = 7, op_id = %d, sizes = [[2, 2]]");
}

TEST(each_of_pytorchs_operators_has_one_row)
{
	json_t *profile = profile_at_exit(pytorch);

	assert_int_equal(length_of(profile, "events"), 120);
	assert_int_equal(count_of(tree_node(profile, "main", "aten::aa2d/aten::ab2d"), "calls"),
			 300);
	assert_problems(profile, "");
}

SCENARIO(unmatched)
{
	nvtxRangeId_t id = nvtxRangeStartA("ended twice");

	nvtxRangeEnd(id);
	nvtxRangeEnd(id);
	nvtxRangeEnd(123456);
	nvtxRangeStartA("never ended");
	nvtxRangeStartA("never ended");
	assert_int_equal(nvtxRangePop(), -1);
	nvtxRangePushA("never popped");
	assert_int_equal(nvtxDomainRangePop(nvtxDomainCreateA("other")), -1);
}

TEST(unmatched_ends_and_beginnings_are_listed)
{
	json_t *profile = profile_at_exit(unmatched);

	assert_int_equal(calls_in(profile, "main", "ended twice"), 1);
	assert_problems(profile, "left_open:never ended=2 left_open:never popped=1 "
				 "stray_stop:NVTX range=3 stray_stop:other=1");
}

SCENARIO(too_deep)
{
	for (int level = 0; level < 16390; level++)
		assert_int_equal(nvtxRangePushA("deep"), level);
	for (int level = 16390; level--;)
		assert_int_equal(nvtxRangePop(), level);
}

TEST(levels_count_on_past_the_depth_limit)
{
	json_t *profile = profile_at_exit(too_deep);

	assert_int_equal(calls_in(profile, "main", "deep"), 1);
	assert_problems(profile, "depth_limit:deep=6");
}

NVTX_TEST(libraries_that_each_embed_nvtx_share_domains_and_stacks)
{
	void *plugin = dlopen(BUILD_DIR "/tests/nvtx/libplugin.so", RTLD_NOW);
	nvtxDomainHandle_t domain = nvtxDomainCreateA("shared");
	int (*open_in_plugin)(void);

	assert_non_null(plugin);
	*(void **)&open_in_plugin = dlsym(plugin, "open_in_plugin");
	nvtxDomainRangePushEx(domain, TEXT("host"));
	assert_int_equal(open_in_plugin(), 1);
	dlclose(plugin);
	assert_int_equal(nvtxDomainRangePop(domain), 1);
	assert_int_equal(nvtxDomainRangePop(domain), 0);
	assert_tree(profile_now(), "main", "shared:host(shared:plugin)");
}

static void end_the_parents_ranges(void)
{
	json_t *profile;

	assert_int_equal(nvtxRangePop(), 0);
	nvtxRangeEnd(ids[0]);
	nvtxRangeEnd(nvtxRangeStartA("in child"));
	assert_int_equal(prof_report("%p.json"), 0);
	profile = load_profile(format("%d.json", (int)getpid()));
	assert_int_equal(calls_in(profile, "main", "in child"), 1);
	assert_int_equal(calls_in(profile, "main", "started") + calls_in(profile, "main", "pushed"),
			 0);
	assert_problems(profile, "");
}

NVTX_TEST(a_child_may_end_its_parents_ranges_or_leave_them)
{
	ids[0] = nvtxRangeStartA("started");
	ids[1] = nvtxRangeStartA("started");
	nvtxRangePushA("pushed");
	in_child(end_the_parents_ranges);
	nvtxRangePop();
	nvtxRangeEnd(ids[0]);
	nvtxRangeEnd(ids[1]);
	assert_int_equal(calls_in(profile_now(), "main", "started"), 2);
}

static void pop_in_destructor(void *unused)
{
	(void)unused;
	assert_int_equal(nvtxRangePop(), 0);
}

static void push_until_the_end(void)
{
	pthread_key_t key;

	nvtxRangePushA("life");
	assert_int_equal(pthread_key_create(&key, pop_in_destructor), 0);
	pthread_setspecific(key, ids);
}

NVTX_TEST(a_threads_destructor_may_pop)
{
	join_thread(start_thread(push_until_the_end));
	assert_int_equal(calls_in(profile_now(), "main", "life"), 1);
}

NVTX_TEST(a_pause_and_the_class_switch_ranges_off)
{
	prof_pause();
	nvtxRangePushA("paused");
	ids[0] = nvtxRangeStartA("paused");
	prof_resume();
	nvtxRangeEnd(ids[0]);
	nvtxRangePop();
	nvtxMarkA("on");
	prof_switch_class("nvtx", 0);
	assert_int_equal(nvtxRangePushA("off"), 0);
	assert_int_equal(nvtxRangePop(), 0);
	assert_tree(profile_now(), "main", "on");
}

static void forward_begin(const struct prof_hook_info *info, void *calls)
{
	nvtxRangePushA(info->name);
	++*(int *)calls;
}

static void forward_end(const struct prof_hook_info *info, void *calls)
{
	(void)info;
	nvtxRangePop();
	++*(int *)calls;
}

NVTX_TEST(a_hook_that_forwards_events_to_nvtx_does_not_bring_them_back)
{
	static int calls;
	const struct prof_hooks hooks = {
		.size = sizeof hooks, .arg = &calls, .begin = forward_begin, .end = forward_end};
	uint64_t id;

	assert_int_equal(prof_subscribe(&hooks, &id), 0);
	for (int i = 0; i < 3; i++) {
		PROF_START("own");
		assert_int_equal(nvtxRangePushA("range"), 0);
		assert_int_equal(nvtxRangePop(), 0);
		PROF_STOP("own");
	}
	assert_int_equal(calls, 12);
	assert_tree(profile_now(), "main", "own(range)");
	assert_int_equal(calls_in(profile_now(), "main", "own"), 3);
}

NVTX_TEST(disabled_prof_answers_as_no_tool_does, "PROF_ENABLE=0")
{
	assert_int_equal(nvtxRangePushA("range"), NVTX_NO_PUSH_POP_TRACKING);
	assert_int_equal(nvtxRangePop(), NVTX_NO_PUSH_POP_TRACKING);
	nvtxRangeEnd(nvtxRangeStartA("range"));
}
