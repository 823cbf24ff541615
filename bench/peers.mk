# SPDX-License-Identifier: MIT
# make bench-peers and make check-instructions. Each tool has a folder, with the cases built for it.

BENCH_TARGETS += bench-peers
PEERS := $(BENCH)/peers
PEERS_HEADERS := $(BENCH_HEADERS) $(wildcard bench/peers/*.h)

PEER_TOOLS := prof timer $(if $(PETSC_FOUND),petsc) $(if $(PAPI_FOUND),papi_hl)
$(BUILD)/lint/bench/peers/petsc.c.ok: LINT_FLAGS += $(PETSC_INCLUDES)

# For each tool: its flags, its further objects, and what it links.
prof_LIBS := $(BUILD)/libprof.a
timer_FLAGS := -include bench/peers/timer.h
timer_OBJECTS := $(PEERS)/handles.o
petsc_FLAGS = -include bench/peers/petsc.h $(PETSC_INCLUDES) $(MPI_INCLUDES)
petsc_OBJECTS := $(PEERS)/handles.o
petsc_LIBS = $(PETSC_LIBS)
papi_hl_FLAGS := -include bench/peers/papi_hl.h
papi_hl_LIBS := -lpapi

# Debugging information changes no code, and takes long to make for a thousand sites.
define PEER_RULES
$(PEERS)/$1/%.o: bench/%.c $(PEERS_HEADERS)
	@mkdir -p $$(@D)
	$$(BENCH_CC) $$($1_FLAGS) -fopenmp-simd -g0 -c $$< -o $$@

$(PEERS)/$1/tool.o: bench/peers/$1.c $(PEERS_HEADERS)
	@mkdir -p $$(@D)
	$$(BENCH_CC) $$($1_FLAGS) -c $$< -o $$@

$(PEERS)/$1/solver.o: examples/cg.c
$(PEERS)/$1/worker: $(addprefix $(PEERS)/$1/,sites.o cases.o solver.o tool.o libshared.so) \
	$(if $(FORTRAN_FOUND),$(PEERS)/$1/fortran.o) $($1_OBJECTS)
endef
$(foreach tool,$(PEER_TOOLS),$(eval $(call PEER_RULES,$(tool))))

$(PEERS)/%/libshared.so: bench/shared.c $(PEERS_HEADERS)
	@mkdir -p $(@D)
	$(BENCH_CC) $($*_FLAGS) -fPIC -shared $(LDFLAGS) $< $(filter %.a,$^) -o $@

$(PEERS)/%/fortran.o: bench/peers/fortran.F90 $(BUILD)/lib/fortran/prof.o
	@mkdir -p $(@D)
	$(FC) -DTOOL_$* -I$(BUILD)/lib/fortran $(FFLAGS) -c $< -o $@

WORKER_OBJECTS := $(addprefix $(PEERS)/,worker.o turns.o instructions.o memory.o)
$(WORKER_OBJECTS) $(PEERS)/handles.o $(PEERS)/driver.o: $(PEERS_HEADERS)
$(PEERS)/prof/libshared.so: $(BUILD)/libprof-core.a
$(PEERS)/prof/worker: $(BUILD)/libprof.a

$(PEER_TOOLS:%=$(PEERS)/%/worker): $(PEERS)/%/worker: $(WORKER_OBJECTS) $(BENCH)/measure.o \
		$(BENCH)/solver-bare.o
	$(if $(filter petsc,$*),$(MPICC),$(CC)) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) -L$(@D) -lshared \
		$($*_LIBS) -lm -pthread $(SYSTEM_LIBS) -Wl,-rpath,'$$ORIGIN' -o $@

$(PEERS)/driver: $(PEERS)/driver.o $(BENCH)/measure.o
	$(BENCH_CC) $(LDFLAGS) $^ -o $@

bench-peers: $(PEERS)/driver $(PEER_TOOLS:%=$(PEERS)/%/worker)
	$(if $(PETSC_FOUND),,@echo "PETSc is left out, as it or its MPI was not found")
	$(if $(PAPI_FOUND),,@echo "PAPI is left out, as $(PAPI_LEFT_OUT)")
	bench/peers/run.sh $(PEERS) $(PEER_TOOLS)

.PHONY: check-instructions
check-instructions: $(PEERS)/prof/worker
	@bench/peers/check.sh $<
