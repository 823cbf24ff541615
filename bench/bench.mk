# SPDX-License-Identifier: MIT
# make bench. A module adds a target of its own to BENCH_TARGETS.

BENCH := $(BUILD)/bench
BENCH_CC = $(CC) -std=c11 -D_GNU_SOURCE -Iinclude $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
BENCH_TARGETS += bench-pairs bench-footprint
BENCH_HEADERS := $(wildcard include/*.h include/prof/*.h bench/*.h)

.PHONY: bench bench-pairs bench-footprint

# One at a time, whatever -j says: a build beside a benchmark would spoil it.
bench:
	@for target in $(sort $(BENCH_TARGETS)); do $(MAKE) -s $$target || exit; echo; done

$(BENCH)/%.o: bench/%.c $(BENCH_HEADERS)
	@mkdir -p $(@D)
	$(BENCH_CC) -c $< -o $@

$(BENCH)/libshared.so: bench/shared.c $(BUILD)/libprof-core.a $(BENCH_HEADERS)
	@mkdir -p $(@D)
	$(BENCH_CC) -fPIC -shared $(LDFLAGS) $< $(BUILD)/libprof-core.a -o $@

$(BENCH)/pairs: $(addprefix $(BENCH)/,pairs.o cases.o sites.o measure.o) $(BUILD)/libprof.a \
		| $(BENCH)/libshared.so
	$(BENCH_CC) $(LDFLAGS) $^ -pthread -L$(BENCH) -lshared -Wl,-rpath,'$$ORIGIN' -o $@

$(BENCH)/footprint: $(BENCH)/footprint.o $(BENCH)/measure.o
	$(BENCH_CC) $(LDFLAGS) $^ -o $@

$(BENCH)/workload: $(BENCH)/workload.o $(BUILD)/libprof.a
	$(BENCH_CC) $(LDFLAGS) $^ -pthread -o $@

$(BENCH)/workload-without-prof: bench/workload.c $(BENCH_HEADERS)
	@mkdir -p $(@D)
	$(BENCH_CC) -DPROF_DISABLE $(LDFLAGS) $< -o $@

bench-pairs: $(BENCH)/pairs
	$<
	@echo
	bench/instructions.sh $<

bench-footprint: $(addprefix $(BENCH)/,footprint workload workload-without-prof)
	$^ $(BENCH)/names.json
