# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-teams

TEAMS_CC_libgomp = gcc
TEAMS_CC_libomp = clang
TEAMS_BUILD = $(TEAMS_CC_$*) -std=c11 -D_GNU_SOURCE -Iinclude $(WARNINGS) -O2 -fopenmp

$(BENCH)/teams-with-%: bench/teams.c $(BENCH)/measure.o $(BUILD)/libprof.a
	$(TEAMS_BUILD) $^ $(SYSTEM_LIBS) -o $@

$(BENCH)/teams-without-%: bench/teams.c $(BENCH)/measure.o
	$(TEAMS_BUILD) -DPROF_DISABLE $^ -o $@

$(BUILD)/lint/bench/teams.c.ok: LINT_FLAGS += -fopenmp

bench-teams:
	@echo "OpenMP, an empty region of 2 threads in an event, with a plain -lprof: medians, in ns"
	@$(foreach runtime,libgomp libomp, \
		if echo 'int main(void) { return 0; }' | \
			$(TEAMS_CC_$(runtime)) -fopenmp -x c - -o /dev/null 2>/dev/null; then \
			set -- $(BENCH)/teams-without-$(runtime) $(BENCH)/teams-with-$(runtime); \
			$(MAKE) -s "$$@" && "$$1" $(runtime) "$$@" || exit; \
		else echo "  $(runtime): left out, as it needs $(TEAMS_CC_$(runtime)) -fopenmp"; fi;)
	@echo "  target: at most 200 added"
