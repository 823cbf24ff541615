# SPDX-License-Identifier: MIT
# The tests run on libgomp's host device. In CI, a build without OpenACC fails here.

ifneq ($(OPENACC_FOUND)$(filter true,$(CI)),)
TEST_SUITES += openacc
endif

LIGHT_SUITES += openacc

$(BUILD)/tests/openacc/%.o: private TEST_FLAGS += $(OPENACC_CFLAGS) -DOPENACC_CC='"$(OPENACC_CC)"'
$(BUILD)/tests/openacc/test_callbacks: | $(OPENACC_LIBRARY)
$(BUILD)/tests/openacc/test_callbacks: private TEST_LIBS += -ldl
$(BUILD)/tests/openacc/test_libgomp: | $(OPENACC_LIBRARY) $(BUILD)/examples/openacc_heat \
	$(addprefix $(BUILD)/tests/openacc/,plain linked flagged)

OPENACC_PROGRAM = $(OPENACC_CC) -std=c11 -D_GNU_SOURCE -O2 -fopenacc -Iinclude $(WARNINGS)

$(BUILD)/tests/openacc/plain.o $(BUILD)/tests/openacc/linked.o: \
		tests/openacc/programs/constructs.c $(wildcard include/*.h include/prof/*.h)
	@mkdir -p $(@D)
	$(OPENACC_PROGRAM) $(if $(filter %/plain.o,$@),-DPROF_DISABLE) -c $< -o $@

$(BUILD)/tests/openacc/plain: $(BUILD)/tests/openacc/plain.o
	$(OPENACC_PROGRAM) $(LDFLAGS) $< -o $@ $(SYSTEM_LIBS)

$(BUILD)/tests/openacc/flagged: private OPENACC_PROGRAM += -Wl,-u,prof_acc_at_load
$(BUILD)/tests/openacc/linked $(BUILD)/tests/openacc/flagged: $(BUILD)/tests/openacc/linked.o \
		$(BUILD)/libprof.a
	$(OPENACC_PROGRAM) $(LDFLAGS) $< -o $@ -L$(BUILD) -lprof $(SYSTEM_LIBS)
$(BUILD)/lint/tests/openacc/%: LINT_FLAGS += -DOPENACC_CC='"gcc"'
