# SPDX-License-Identifier: MIT
# The tests use the client that ADIOS2 ships. In CI, a build without it fails here.

ifneq ($(MICROMAMBA)$(filter true,$(CI)),)
TEST_SUITES += perfstubs
endif

# It is linked with the archive, in the way that the manual gives.
$(BUILD)/tests/perfstubs/test_calls: private TEST_LIBS += -Wl,-u,ps_tool_initialize -rdynamic \
	$(PERFSTUBS_ARCHIVE) $(SYSTEM_LIBS)
$(BUILD)/tests/perfstubs/test_calls: $(PERFSTUBS_ARCHIVE) | $(call conda_environment,emitters)
$(BUILD)/tests/perfstubs/test_adios: | $(LOADABLE) $(COMMAND) $(call conda_environment,emitters)
