# SPDX-License-Identifier: MIT
# The HTML report's script and style, as an object. main.js comes last, since it calls the others.

PAGE_MAIN := lib/report/html/page/main.js
PAGE_SCRIPTS := $(filter-out $(PAGE_MAIN),$(sort $(wildcard lib/report/html/page/*.js))) $(PAGE_MAIN)
PAGE_STYLES := $(sort $(wildcard lib/report/html/page/*.css))
PAGE_OBJECT := $(BUILD)/lib/report/html/page.o

CORE_OBJECTS += $(PAGE_OBJECT)

$(PAGE_OBJECT:.o=.c): lib/report/html/page/embed $(PAGE_STYLES) $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	sh $^ >$@
