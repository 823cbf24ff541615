# SPDX-License-Identifier: MIT
#
# Each tests/SUITE/test_*.c is one program. Those named test_clock_*.c run on a fake clock.
#
# A module's tests/MODULE/tests.mk adds its folder to TEST_SUITES, and to SANITIZED_SUITES if it
# can run under both sanitizers, or to ASAN_SUITES if its runtime rules out ThreadSanitizer. It may
# give its programs more prerequisites, TEST_FLAGS and TEST_LIBS, as in:
#
#   $(BUILD)/tests/mpi/%: private TEST_LIBS += $(MPI_LIBS)
#
# make test runs the light tier, which needs only .ci/packages-light and takes two minutes. A suite
# joins it through LIGHT_SUITES, and keeps out the programs that need more through HEAVY_PROGRAMS.
# In a light program, HEAVY_TEST keeps out a single test. All that is not light is heavy.
#
#   make check TEST_TIER=heavy         one tier
#   make test TEST_JOBS=1              one program at a time
#   make check TEST_SUITES=core        one suite
#   make check TESTS=core/test_hooks   some programs; build/tests/core/test_hooks 'GLOB' some tests
#   make check TEST_EMULATOR=qemu-ARCH  programs that CC built for another processor

TEST_SUITES :=
SANITIZED_SUITES :=
ASAN_SUITES :=
LIGHT_SUITES :=
HEAVY_PROGRAMS :=
TESTS_LEFT_OUT :=
TEST_TIMEOUT ?= 300
# Some heavy programs run make in $(BUILD), and would disturb one another.
TEST_JOBS ?= $(if $(filter light,$(TEST_TIER)),2,1)
PKG_CONFIG ?= pkg-config
TEST_DEPENDENCY_FLAGS ?= $(shell $(PKG_CONFIG) --cflags cmocka jansson)
TEST_DEPENDENCY_LIBS ?= $(shell $(PKG_CONFIG) --libs cmocka jansson)

TEST_FLAGS = -std=c11 -D_GNU_SOURCE -Iinclude -Ilib -Itests -pthread $(WARNINGS) \
	-DSOURCE_DIR='"$(CURDIR)"' -DBUILD_DIR='"$(abspath $(BUILD))"' \
	$(TEST_DEPENDENCY_FLAGS)
# For the programs that a test compiles, and links with this build's archives or modules.
SANITIZER_DEFINE = -DSANITIZER_FLAGS='"$(filter -fsanitize=% -fno-sanitize%,$(CFLAGS))"'
TEST_FLAGS += $(SANITIZER_DEFINE)
LINT_FLAGS += $(SANITIZER_DEFINE)
TEST_LIBS = $(TEST_DEPENDENCY_LIBS) -lm -pthread
FAKE_CLOCK_FLAGS := -DPROF_IMPL_FAKE_TICKS=fake_ticks

programs_of = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/$1/test_*.c))

# What several suites use is defined above, or here: no tests.mk may count on being read first.
include tests/conda.mk tests/mpi/launch.mk
include $(call include_order,$(wildcard tests/*/tests.mk))

TESTS = $(patsubst tests/%.c,%,$(sort $(wildcard $(TEST_SUITES:%=tests/%/test_*.c))))
TEST_PROGRAMS := $(addprefix $(BUILD)/tests/,$(filter-out $(TESTS_LEFT_OUT),$(TESTS)))
LIGHT_PROGRAMS := $(filter $(foreach suite,$(LIGHT_SUITES),$(BUILD)/tests/$(suite)/%), \
	$(filter-out $(addprefix $(BUILD)/tests/,$(HEAVY_PROGRAMS)),$(TEST_PROGRAMS)))
CLOCK_PROGRAMS := $(foreach p,$(TEST_PROGRAMS),$(if $(filter test_clock_%,$(notdir $p)),$p))
PLAIN_PROGRAMS := $(filter-out $(CLOCK_PROGRAMS),$(TEST_PROGRAMS))
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
FAKE_CLOCK_OBJECTS := $(CORE_SOURCES:%.c=$(BUILD)/tests/fake-clock/%.o) $(PAGE_OBJECT) $(FEATURE_LIST)

$(BUILD)/tests/%.o: tests/%.c
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/tests/fake-clock/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(LIB_FLAGS) $(FAKE_CLOCK_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/tests/libsupport.a: $(SUPPORT_OBJECTS)
$(BUILD)/tests/libprof-fake-clock.a: $(FAKE_CLOCK_OBJECTS)
$(BUILD)/tests/libsupport.a $(BUILD)/tests/libprof-fake-clock.a:
	rm -f $@
	$(AR) qcs $@ $^

$(CLOCK_PROGRAMS:=.o): private TEST_FLAGS += $(FAKE_CLOCK_FLAGS)
$(CLOCK_PROGRAMS): private TEST_LIBS += -Wl,--wrap=clock_gettime

TEST_LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) \
	-Wl,--start-group $(filter %.a,$^) -Wl,--end-group $(TEST_LIBS) $(LDLIBS)

$(PLAIN_PROGRAMS): %: %.o $(BUILD)/tests/libsupport.a $(BUILD)/libprof.a
	$(TEST_LINK)

$(CLOCK_PROGRAMS): %: %.o $(BUILD)/tests/libsupport.a $(BUILD)/tests/libprof-fake-clock.a
	$(TEST_LINK)

.PHONY: test-programs check check-sanitizers check-asan check-tsan build-asan build-tsan

test-programs: $(TEST_PROGRAMS)

# The arguments of run-programs for each tier, and for both.
RUN_light := --light $(LIGHT_PROGRAMS)
RUN_heavy := $(filter-out $(LIGHT_PROGRAMS),$(TEST_PROGRAMS)) --heavy $(LIGHT_PROGRAMS)
RUN_ := $(TEST_PROGRAMS)

check: export LSAN_OPTIONS += suppressions=$(CURDIR)/tests/leaks.supp print_suppressions=0
check: all $(filter-out --%,$(RUN_$(TEST_TIER)))
	$(if $(filter-out light heavy,$(TEST_TIER)),$(error TEST_TIER is light or heavy))
	@tests/support/run-programs $(TEST_TIMEOUT) $(TEST_JOBS) $(RUN_$(TEST_TIER))

# Side by side under -j, with their results kept apart, and each even if the other fails.
check-sanitizers:
	@$(MAKE) --no-print-directory --keep-going --output-sync=recurse check-asan check-tsan

# The build- targets only compile.
%-asan: SANITIZE := address,undefined,float-cast-overflow
%-asan: SUITES = $(SANITIZED_SUITES) $(ASAN_SUITES)
%-tsan: SANITIZE := thread
%-tsan: SUITES = $(SANITIZED_SUITES)
SANITIZED = --no-print-directory BUILD=$(BUILD)/$* TEST_SUITES='$(SUITES)' \
	CFLAGS='-O1 -g1 -fsanitize=$(SANITIZE) -fno-sanitize-recover=all'

check-asan check-tsan: check-%:
	@$(MAKE) $(SANITIZED) check

build-asan build-tsan: build-%:
	@$(MAKE) -s $(SANITIZED) all test-programs

-include $(SUPPORT_OBJECTS:.o=.d) $(FAKE_CLOCK_OBJECTS:.o=.d) $(TEST_PROGRAMS:=.d)
