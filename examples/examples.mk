# SPDX-License-Identifier: MIT

EXAMPLES := $(patsubst %.c,$(BUILD)/%,$(filter-out $(if $(MPI_KIND),,examples/mpi_%), \
	$(wildcard examples/*.c)))
EXAMPLE_CC = $(CC)

# Without an OpenMP runtime the solver runs on one thread.
OPENMP_FLAGS = $(shell echo 'int main(void) { return 0; }' | \
	$(CC) -fopenmp -x c - -o /dev/null 2>/dev/null && echo -fopenmp || echo -Wno-unknown-pragmas)

.PHONY: examples demo

examples: $(EXAMPLES)

$(BUILD)/examples/cg: private EXAMPLE_FLAGS = $(OPENMP_FLAGS)
$(BUILD)/examples/mpi_cg: private EXAMPLE_CC = $(MPICC)

$(EXAMPLES): $(BUILD)/examples/%: examples/%.c $(BUILD)/libprof.a
	@mkdir -p $(@D)
	$(EXAMPLE_CC) -Iinclude $(WARNINGS) $(EXAMPLE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP $< -o $@ \
		$(LDFLAGS) -L$(BUILD) -lprof $(SYSTEM_LIBS)

demo:
	@$(MAKE) $(PARALLEL) --silent $(BUILD)/examples/cg
	@$(BUILD)/examples/cg

-include $(EXAMPLES:=.d)
