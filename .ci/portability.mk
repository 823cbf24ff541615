# SPDX-License-Identifier: MIT
# The core's tests on other targets: make check-aarch64, check-musl and check-static, or all three
# as check-portability. They take minutes, so .ci/run leaves them out.

PORTABLE_SUITES ?= core profile report live trace sampler
PORTABLE_CFLAGS ?= -O1
PORTS := aarch64 musl static
PORT_FOLDER := $(abspath $(BUILD))/portability

aarch64_CC := aarch64-linux-gnu-gcc
aarch64_PACKAGES := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
aarch64_SETTINGS := TEST_EMULATOR=qemu-aarch64 QEMU_LD_PREFIX=/usr/aarch64-linux-gnu TEST_TIMEOUT=900
# qemu aborts when a child of a threaded process starts a thread.
aarch64_LEFT_OUT := live/test_forks
musl_CC := musl-gcc
musl_PACKAGES := musl-tools
# The only OpenMP runtime here was built for glibc.
musl_SETTINGS := OPENMP_TEST_FLAG= CI=
static_CC := $(CC)
static_LDFLAGS := -static
# It loads a module, whose thread-local variables glibc does not set up for a static program.
static_LEFT_OUT := live/test_forks

.PHONY: check-portability $(PORTS:%=check-%)

# One after another, as they share the sources of cmocka and jansson.
check-portability:
	@status=0; for port in $(PORTS); do \
		echo "== $$port"; $(MAKE) --no-print-directory check-$$port || status=1; done; exit $$status

$(PORTS:%=$(PORT_FOLDER)/%/libraries/built): $(PORT_FOLDER)/%/libraries/built:
	@.ci/install-packages cmake $($*_PACKAGES)
	.ci/portability-libraries $(PORT_FOLDER)/sources $(@D) $($*_CC)
	@touch $@

# This machine's MPI, OpenCL and Fortran serve none of these targets.
$(PORTS:%=check-%): check-%: $(PORT_FOLDER)/%/libraries/built
	@$(MAKE) -s $(PARALLEL) check BUILD=$(PORT_FOLDER)/$* TEST_SUITES='$(PORTABLE_SUITES)' \
		CC='$($*_CC)' CFLAGS='$(PORTABLE_CFLAGS)' CPPFLAGS=-I$(<D)/include \
		LDFLAGS='-L$(<D)/lib $($*_LDFLAGS)' MPICC= OPENCL_LIBS= FC= $($*_SETTINGS) \
		TEST_DEPENDENCY_FLAGS= TEST_DEPENDENCY_LIBS='-lcmocka-static -ljansson' \
		TESTS_LEFT_OUT='live/test_mpi trace/test_ranks trace/test_messages trace/test_queues $($*_LEFT_OUT)'
