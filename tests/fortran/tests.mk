# SPDX-License-Identifier: MIT

TEST_SUITES += fortran

$(BUILD)/tests/fortran/%.o: private TEST_FLAGS += -DFC='"$(FC)"'
$(call programs_of,fortran): | $(ARCHIVES)
