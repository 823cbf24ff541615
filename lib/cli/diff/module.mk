# SPDX-License-Identifier: MIT
# The page of prof diff, which no archive holds.

$(BUILD)/bin/prof: $(BUILD)/lib/report/html/diff_page.o
