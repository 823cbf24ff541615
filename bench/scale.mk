# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-scale

$(BENCH)/scale: $(BENCH)/scale.o $(BENCH)/measure.o $(BUILD)/libprof.a
	$(BENCH_CC) $(LDFLAGS) $^ -pthread -o $@

bench-scale: $(BENCH)/scale $(BENCH)/merge
	rm -rf $(BENCH)/scale-files && mkdir $(BENCH)/scale-files
	cd $(BENCH)/scale-files && ../scale && ../scale services
	rm -rf $(BENCH)/scale-files
	for ranks in 1024 10240; do $(BENCH)/merge $$ranks unique || exit; done
