# SPDX-License-Identifier: MIT
# make lint. A file that has passed is checked again only when it or one of its headers changes.

LINT_FOLDERS := $(wildcard include lib tests examples bench)
LINT_SOURCES := $(sort $(shell find $(LINT_FOLDERS) -name '*.c' -o -name '*.cpp'))
LINT_HEADERS := $(sort $(shell find $(LINT_FOLDERS) -name '*.h'))
LINT_STAMPS := $(LINT_SOURCES:%=$(BUILD)/lint/%.ok)
LINT_SCRIPTS = $(shell grep -rlE '^.!.*[/ ](ba)?sh$$' .ci $(LINT_FOLDERS))

LINT_FLAGS += -D_GNU_SOURCE -Iinclude -Ilib -Itests -DSOURCE_DIR='"."' -DBUILD_DIR='"build"' \
	-Wall -Wextra -Wshadow -Wconversion -Werror
$(BUILD)/lint/%.c.ok: LINT_FLAGS += -std=c11 -Wstrict-prototypes
$(BUILD)/lint/%.cpp.ok: LINT_FLAGS += -std=c++17
$(BUILD)/lint/examples/%: LINT_FLAGS += -fopenmp

# The analyzer's steps for each function. Its usual 225000 take six seconds a file, which CI has not
# got; `make lint ANALYZER_STEPS=225000` in a fresh build folder goes that deep. Each of prof's
# macros multiplies the paths through a function, and tests are rows of them, so they get fewer.
ANALYZER_STEPS ?= 5000
$(BUILD)/lint/tests/%: override ANALYZER_STEPS := 500
$(BUILD)/lint/bench/%: override ANALYZER_STEPS := 500
TIDY_FLAGS = -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS)

# gcc finds some faults only while it optimises. The tests' own build does that for them.
GCC_DEPTH := -O2 -S -o /dev/null
$(BUILD)/lint/tests/%: GCC_DEPTH := -O2 -fsyntax-only
$(BUILD)/lint/bench/%: GCC_DEPTH := -O2 -fsyntax-only

.PHONY: lint lint-python lint-layers lint-format lint-sources lint-scripts lint-javascript lint-manual

lint:
	@$(MAKE) $(PARALLEL) --keep-going --output-sync \
		lint-layers lint-format lint-scripts lint-javascript lint-python lint-manual lint-sources

lint-layers:
	@.ci/check-layers lib

lint-format:
	@clang-format --dry-run --Werror $(LINT_SOURCES) $(LINT_HEADERS)

lint-scripts:
	@shellcheck $(LINT_SCRIPTS)

# The linters have packages of their own, as the tests may be installing theirs meanwhile.
lint-javascript: $(BUILD)/lint/browser/passed

$(BUILD)/lint/browser/installed: $(BROWSER_PACKAGES)
	@$(NPM_INSTALL) >/dev/null && touch installed

# The pages have a tsconfig.json of their own, since they run in a browser and not in Node.
PAGE_FILES := $(PAGE_SCRIPTS) $(PAGE_STYLES) $(PAGE_FOLDER)/tsconfig.json

$(BUILD)/lint/browser/passed: $(BROWSER_SCRIPTS) tests/browser/tsconfig.json $(PAGE_FILES) \
		$(BUILD)/lint/browser/installed
	@rm -rf $(@D)/*.js $(@D)/page
	@cp $(filter tests/%,$^) $(@D) && cp -r $(PAGE_FOLDER) $(@D)/page
	@cd $(@D) && node_modules/.bin/eslint --max-warnings 0 . && node_modules/.bin/tsc && \
		node_modules/.bin/tsc -p page
	@touch $@

PYTHON_SOURCES := lib/python bench/python.py examples/python tests/python
CONDA_python-lint := ruff=0.16
RUFF = $(if $(MICROMAMBA),$(BUILD)/conda/python-lint/bin/)ruff
RUFF_FLAGS := --quiet --no-cache --config lib/python/pyproject.toml

lint-python: $(call conda_environment,python-lint)
	@$(RUFF) check $(RUFF_FLAGS) $(PYTHON_SOURCES)
	@$(RUFF) format --diff $(RUFF_FLAGS) $(PYTHON_SOURCES)
	@$(TEST_PYTHON) -m mypy --config-file lib/python/pyproject.toml --cache-dir $(BUILD)/lint/mypy \
		--no-error-summary $(PYTHON_SOURCES)

$(BUILD)/lint/lib/python/%: PYTHON = $(TEST_PYTHON)
$(BUILD)/lint/lib/python/%: LINT_FLAGS += $(PYTHON_INCLUDES)

lint-manual:
	@mandoc -Tlint $(PAGES)

lint-sources: $(LINT_STAMPS)

$(BUILD)/lint/%.ok: % .clang-tidy .ci/lint.mk
	@mkdir -p $(@D)
	@echo "lint $<"
	@gcc $(LINT_FLAGS) $(GCC_DEPTH) -MMD -MP -MT $@ -MF $(@:.ok=.d) $<
	@clang $(LINT_FLAGS) -fsyntax-only $<
	@clang-tidy --quiet $< -- $(LINT_FLAGS) $(TIDY_FLAGS) -fno-caret-diagnostics
	@touch $@

-include $(LINT_STAMPS:.ok=.d)
