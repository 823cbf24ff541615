# SPDX-License-Identifier: MIT
# Each page's script and style, as an object. That of the report is made of the files in page/. Any
# other has a folder below it, with a main.js that imports what it needs, and adds its own styles.

PAGE_FOLDER := lib/report/html/page
PAGE_SCRIPTS := $(sort $(wildcard $(PAGE_FOLDER)/*.js $(PAGE_FOLDER)/*/*.js))
PAGE_STYLES := $(sort $(wildcard $(PAGE_FOLDER)/*.css)) $(sort $(wildcard $(PAGE_FOLDER)/*/*.css))
PAGE_OBJECT := $(BUILD)/lib/report/html/report_page.o

CORE_OBJECTS += $(PAGE_OBJECT)

$(BUILD)/lib/report/html/%_page.c: $(PAGE_FOLDER)/embed $(PAGE_STYLES) $(PAGE_SCRIPTS)
	@mkdir -p $(@D)
	sh $< profi_$*_page $(firstword $(wildcard $(<D)/$*/main.js) $(<D)/main.js) \
		$(sort $(wildcard $(<D)/*.css)) $(sort $(wildcard $(<D)/$*/*.css)) >$@

.PRECIOUS: $(BUILD)/lib/report/html/%_page.c
