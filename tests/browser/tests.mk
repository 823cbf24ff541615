# SPDX-License-Identifier: MIT
#
# Node looks for packages beside a script, so the scripts run from a copy in the build folder.
# Without the packages, the tests say what they lack.

TEST_SUITES += browser

BROWSER_PACKAGES := $(addprefix tests/browser/,package.json package-lock.json .npmrc)
BROWSER_SCRIPTS := $(wildcard tests/browser/*.js)
BROWSER_TEST_PROGRAMS := $(call programs_of,browser)
NPM_INSTALL = rm -f $@ && mkdir -p $(@D) && cp $(BROWSER_PACKAGES) $(@D) && cd $(@D) && \
	npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error

$(BUILD)/tests/browser/installed: $(BROWSER_PACKAGES)
	-$(NPM_INSTALL) --omit=dev && touch installed

$(BUILD)/tests/browser/%.js: tests/browser/%.js
	@mkdir -p $(@D)
	cp $< $@

$(BROWSER_TEST_PROGRAMS): | $(BUILD)/tests/browser/installed $(BROWSER_SCRIPTS:%=$(BUILD)/%)
$(BUILD)/tests/browser/test_speedscope: | $(ARCHIVES) $(OPENMPI_IF_OTHER) \
	$(if $(OPENCL_LIBS),$(BUILD)/examples/opencl_fem)
$(BUILD)/tests/browser/test_scale_page: | $(COMMAND)
$(BUILD)/tests/browser/test_diff_page: | $(COMMAND)
