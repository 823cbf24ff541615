# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-live

$(BENCH)/live: $(addprefix $(BENCH)/,live.o cases.o sites.o measure.o) $(BUILD)/libprof.a
	$(BENCH_CC) $(LDFLAGS) $^ -pthread -o $@

bench-live: $(BENCH)/live
	@rm -rf $(BENCH)/live-folder
	$< $(BENCH)/live-folder
