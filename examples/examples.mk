# SPDX-License-Identifier: MIT

EXAMPLES_LEFT_OUT := $(if $(MPI_KIND),,examples/mpi_%) $(if $(OPENCL_LIBS),,examples/opencl_%)
EXAMPLES_LEFT_OUT += $(if $(OPENACC_FOUND),,examples/openacc_%)
EXAMPLES_LEFT_OUT += $(if $(OMPT_FOUND),,examples/ompt_%)
EXAMPLES_LEFT_OUT += examples/petsc_%
EXAMPLES := $(patsubst %.c,$(BUILD)/%,$(filter-out $(EXAMPLES_LEFT_OUT),$(wildcard examples/*.c)))
EXAMPLE_CC = $(CC)

# Without an OpenMP runtime the solver runs on one thread.
OPENMP_FLAGS = $(shell echo 'int main(void) { return 0; }' | \
	$(CC) -fopenmp -x c - -o /dev/null 2>/dev/null && echo -fopenmp || echo -Wno-unknown-pragmas)

.PHONY: examples demo

examples: $(EXAMPLES)

$(BUILD)/examples/cg: private EXAMPLE_FLAGS = $(OPENMP_FLAGS)
$(BUILD)/examples/mpi_cg: private EXAMPLE_CC = $(MPICC)
$(BUILD)/examples/opencl_fem: private EXAMPLE_FLAGS = $(OPENCL_CFLAGS)
$(BUILD)/examples/opencl_fem: private EXAMPLE_LIBS = $(OPENCL_LIBS)

$(EXAMPLES): $(BUILD)/examples/%: examples/%.c $(BUILD)/libprof.a
	@mkdir -p $(@D)
	$(EXAMPLE_CC) -Iinclude $(WARNINGS) $(EXAMPLE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP $< -o $@ \
		$(LDFLAGS) -L$(BUILD) -lprof $(EXAMPLE_LIBS) $(SYSTEM_LIBS)

# On a busy machine, threads that spin at barriers make the solver many times slower.
demo:
	@$(MAKE) $(PARALLEL) --silent $(BUILD)/examples/cg
	@OMP_WAIT_POLICY=$${OMP_WAIT_POLICY:-passive} $(BUILD)/examples/cg

-include $(EXAMPLES:=.d)
