# SPDX-License-Identifier: MIT
# The tests use NVTX's own headers. In CI, a build without them fails here and does not pass them by.

ifneq ($(MICROMAMBA)$(filter true,$(CI)),)
TEST_SUITES += nvtx
endif

# The tests of PerfStubs share the first. The linters have their own, as it may be half made.
CONDA_emitters := cuda-nvtx-dev nvtx 'adios2=*=nompi*'
CONDA_nvtx-headers := --no-deps cuda-nvtx-dev

nvtx_headers_in = -isystem $(BUILD)/conda/$1/targets/*/include

NVTX_PLUGIN := $(BUILD)/tests/nvtx/libplugin.so

$(NVTX_PLUGIN): tests/nvtx/programs/plugin.c | $(call conda_environment,emitters)
	@mkdir -p $(@D)
	$(CC) $(call nvtx_headers_in,emitters) $(CFLAGS) -fPIC -shared $< -o $@ $(SYSTEM_LIBS)

$(BUILD)/tests/nvtx/test_ranges.o: private TEST_FLAGS += $(call nvtx_headers_in,emitters)
$(BUILD)/tests/nvtx/test_ranges.o: | $(call conda_environment,emitters)
$(BUILD)/tests/nvtx/test_ranges: | $(NVTX_TOOL) $(NVTX_PLUGIN)
$(BUILD)/tests/nvtx/test_programs: | $(LOADABLE) $(COMMAND) $(call conda_environment,emitters)

NVTX_LINTED := $(patsubst %,$(BUILD)/lint/%.ok,tests/nvtx/test_ranges.c \
	tests/nvtx/programs/plugin.c examples/nvtx_pipeline.cpp bench/nvtx.c)
$(NVTX_LINTED): LINT_FLAGS += $(call nvtx_headers_in,nvtx-headers)
$(NVTX_LINTED): | $(call conda_environment,nvtx-headers)
