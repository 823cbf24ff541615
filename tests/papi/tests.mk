# SPDX-License-Identifier: MIT

TEST_SUITES += papi
LIGHT_SUITES += papi
ASAN_SUITES += papi

# Without PAPI's headers only test_linking can be built, and it says what is missing.
ifeq ($(PAPI_FOUND),)
TESTS_LEFT_OUT += papi/test_counting papi/test_unavailable papi/test_sharing
endif

$(addprefix $(BUILD)/tests/papi/,test_counting test_unavailable test_sharing): \
	private TEST_LIBS += -lsde
$(BUILD)/tests/papi/test_sharing: private TEST_LIBS += -lpapi
$(BUILD)/tests/papi/test_linking: | $(ARCHIVES)
