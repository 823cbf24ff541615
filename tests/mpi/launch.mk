# SPDX-License-Identifier: MIT
# What launch.h needs, in any suite.
#
# The tests run on Open MPI and on MPICH. Whichever MPICC is not gets its own archive and module in
# a folder of $(BUILD), from Debian's mpicc.openmpi or mpicc.mpich. A program that launches both has
# MPI_OTHER_BUILDS as a prerequisite, and one that launches only Open MPI has OPENMPI_IF_OTHER.
# Under a sanitizer they run on Open MPI alone, for the time that both would take.

mpi_cc = $(if $(filter $1,$(MPI_KIND)),$(MPICC),mpicc.$1)
mpi_build = $(abspath $(BUILD))$(if $(filter $1,$(MPI_KIND)),,/$1)
MPI_SANITIZERS := $(filter -fsanitize=% -fno-sanitize%,$(CFLAGS))
MPI_TEST_FLAGS := -DOPENMPI_CC='"$(call mpi_cc,openmpi)"' -DOPENMPI_BUILD='"$(call mpi_build,openmpi)"' \
	-DMPICH_CC='"$(call mpi_cc,mpich)"' -DMPICH_BUILD='"$(call mpi_build,mpich)"'
TESTED_MPIS := openmpi $(if $(filter light,$(TEST_TIER))$(MPI_SANITIZERS),,mpich)
MPI_OTHER_BUILDS := $(addprefix build-for-,$(filter-out $(MPI_KIND),$(TESTED_MPIS)))
OPENMPI_IF_OTHER := $(filter %-openmpi,$(MPI_OTHER_BUILDS))

TEST_FLAGS += $(MPI_TEST_FLAGS)
LINT_FLAGS += $(MPI_TEST_FLAGS)

# The core includes no header of MPI, so all builds share its objects.
.PHONY: $(MPI_OTHER_BUILDS)
$(MPI_OTHER_BUILDS): build-for-%: $(CORE_OBJECTS)
	@if command -v mpicc.$* >/dev/null; then \
		$(MAKE) -s BUILD=$(BUILD)/$* MPICC=mpicc.$* CORE_OBJECTS='$(CORE_OBJECTS)' \
			$(BUILD)/$*/libprof.a $(BUILD)/$*/prof/libprof-$*.so; \
	fi
