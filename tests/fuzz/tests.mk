# SPDX-License-Identifier: MIT
# make fuzz runs each target for FUZZ_SECONDS under ASan and UBSan. It needs clang and its libFuzzer
# (libclang-rt-dev). make check runs none of this: what it finds becomes an ordinary test.
#
#   make fuzz FUZZ_TARGETS=json FUZZ_SECONDS=60
#   make fuzz FUZZ_SECONDS=0     only replays the corpora, which grow in build/fuzz/work
#   build/fuzz/tests/fuzz/json build/fuzz/work/json/crash-...     repeats a finding

FUZZ_TARGETS ?= settings packed live json
FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
# The mutators know the formats, so tracing comparisons would cost more time than it saves.
FUZZ_CFLAGS := -O1 -g1 -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp

FUZZ := $(BUILD)/tests/fuzz
FUZZERS := $(addprefix $(FUZZ)/,settings packed live json)

.PHONY: fuzz build-fuzz

fuzz: build-fuzz
	@tests/fuzz/run $(BUILD)/fuzz/tests/fuzz $(BUILD)/fuzz/work $(FUZZ_SECONDS) $(FUZZ_TARGETS)

build-fuzz:
	@$(MAKE) $(PARALLEL) -s BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) CFLAGS='$(FUZZ_CFLAGS)' \
		$(addprefix $(BUILD)/fuzz/tests/fuzz/,seeds $(FUZZ_TARGETS))

FUZZ_LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(SYSTEM_LIBS)

$(FUZZ)/seeds: $(FUZZ)/seeds.o $(BUILD)/libprof-core.a
	$(FUZZ_LINK)

$(FUZZERS): %: %.o $(FUZZ)/fuzz.o $(FUZZ)/arena.o $(BUILD)/libprof-core.a
	$(FUZZ_LINK) -fsanitize=fuzzer -Wl,--wrap=profi_arena_take,--wrap=profi_arena_free \
		$(JANSSON_LIBS)

$(filter-out %/settings,$(FUZZERS)): $(FUZZ)/exercise.o $(JSON_READER_OBJECTS)
$(FUZZ)/live: $(LIVE_READER_OBJECTS)

-include $(wildcard $(FUZZ)/*.d)
