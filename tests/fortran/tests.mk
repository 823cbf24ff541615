# SPDX-License-Identifier: MIT

TEST_SUITES += fortran

$(BUILD)/tests/fortran/test_fortran.o: private TEST_FLAGS += -DFC='"$(FC)"'
$(BUILD)/tests/fortran/test_fortran $(BUILD)/tests/fortran/test_ffi: | $(ARCHIVES)
