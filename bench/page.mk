# SPDX-License-Identifier: MIT
# The script stands with the browser's tests, whose packages it needs.

BENCH_TARGETS += bench-page

PAGE_TIMER := $(addprefix $(BUILD)/tests/browser/,stopwatch.js harness.js report_actions.js installed)

$(BENCH)/page: $(BENCH)/page.o $(BENCH)/measure.o $(BUILD)/libprof-core.a
	$(BENCH_CC) $(LDFLAGS) $^ -o $@

bench-page: $(BENCH)/page $(PAGE_TIMER)
	@if command -v chromium >/dev/null && test -f $(lastword $^); then \
		$< $<.html && node $(firstword $(PAGE_TIMER)) $<.html; \
	else echo "The HTML page: left out, as it needs chromium and npm"; fi
