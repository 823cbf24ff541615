# SPDX-License-Identifier: MIT
# use prof. Its source is always installed, as a module file serves only the compiler that made it.

# make's own default is f77.
ifeq ($(origin FC),default)
FC := gfortran
endif
FFLAGS ?= -O2 -g

FORTRAN_FOUND := $(if $(FC),$(shell command -v $(firstword $(FC))))
HEADERS += lib/fortran/prof.f90

# These need no Fortran compiler, and serve whichever the program has.
CORE_OBJECTS += $(call objects_in,lib/fortran)

ifeq ($(FORTRAN_FOUND),)
LEFT_OUT += Fortran
Fortran_LEFT_OUT := the compiler '$(FC)' was not found; name one with FC=...
else ifneq ($(call other_processor,$(FC)),)
LEFT_OUT += Fortran
Fortran_LEFT_OUT := FC=$(FC) does not build for $(PROCESSOR)
FORTRAN_FOUND :=
else
CORE_OBJECTS += $(BUILD)/lib/fortran/prof.o
HEADERS += $(BUILD)/lib/fortran/prof.mod
endif

FORTRAN_IS_GNU = $(findstring GNU Fortran,$(shell $(FC) --version 2>&1))
FORTRAN_COMPILE = $(FC) -fPIC $(FFLAGS) prof.f90

# gfortran ignores -fvisibility. Exported, its calls could lead to a copy of another release.
FORTRAN_COMPILE_HIDDEN = $(FORTRAN_COMPILE) -S -o prof.s && \
	sed '/^[[:space:]]*\.globa\{0,1\}l/{p;s/\.globa\{0,1\}l/.hidden/;}' prof.s >hidden.s && \
	$(FC) $(filter-out -g%,$(FFLAGS)) hidden.s

$(BUILD)/lib/fortran/prof.f90: lib/fortran/add-kinds lib/fortran/prof.f90
	@mkdir -p $(@D)
	sh $^ $(@D) $(FC) $(FFLAGS) >$@

# In its own folder, since compilers agree on no option that says where prof.mod goes.
$(BUILD)/lib/fortran/prof.o: $(BUILD)/lib/fortran/prof.f90
	cd $(@D) && $(if $(FORTRAN_IS_GNU),$(FORTRAN_COMPILE_HIDDEN),$(FORTRAN_COMPILE)) -c -o $(@F)
