# SPDX-License-Identifier: MIT
# The HTML report's script and style, as an object. main.js comes last, since it calls the others.

PAGE_MAIN := lib/report/page/main.js
PAGE_SCRIPTS := $(filter-out $(PAGE_MAIN),$(sort $(wildcard lib/report/page/*.js))) $(PAGE_MAIN)
PAGE_STYLES := $(sort $(wildcard lib/report/page/*.css))
PAGE_OBJECT := $(BUILD)/lib/report/html_page.o

CORE_OBJECTS += $(PAGE_OBJECT)

$(PAGE_OBJECT:.o=.c): lib/report/page/embed $(PAGE_STYLES) $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	sh $^ >$@

$(PAGE_OBJECT): $(PAGE_OBJECT:.o=.c) lib/report/html_page.h
	$(CC) $(LIB_FLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@
