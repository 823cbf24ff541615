# SPDX-License-Identifier: MIT
# Installation. No installed file names the prefix, so the tree can be moved afterwards.

INSTALL ?= install
VERSION := $(shell sed -n 's/^.define PROF_VERSION "\(.*\)"/\1/p' include/prof.h)

PKGCONFIG_FILES := $(BUILD)/package/prof.pc $(BUILD)/package/prof-core.pc
CMAKE_FILES := $(BUILD)/package/prof-config.cmake $(BUILD)/package/prof-config-version.cmake
PAGES := $(wildcard man/*.[1-8])
SECTIONS := $(sort $(subst .,,$(suffix $(PAGES))))
HEADERS += include/prof_ffi.h

.PHONY: install uninstall dist

all: $(PKGCONFIG_FILES) $(CMAKE_FILES)

FILL = sed -e '/^. SPDX/d' -e 's/@VERSION@/$(VERSION)/' -e 's/@SYSTEM_LIBS@/$(SYSTEM_LIBS)/'

$(PKGCONFIG_FILES): $(BUILD)/package/%.pc: lib/package/prof.pc.in include/prof.h Makefile
	@mkdir -p $(@D)
	$(FILL) -e 's/@NAME@/$*/' $< >$@

$(CMAKE_FILES): $(BUILD)/package/%: lib/package/%.in include/prof.h Makefile
	@mkdir -p $(@D)
	$(FILL) $< >$@

# The other names in a page's NAME section; each gets a page that leads to it.
aliases = $(filter-out $(basename $(notdir $1)), \
	$(shell sed -n '/^\.SH NAME/,/\\-/{/^\./d;s/\\-.*//;s/,/ /g;p;}' $1))

# The destination of a folder or file, quoted for the shell.
dest = '$(subst ','\'',$(DESTDIR)$(PREFIX))'/$1

# Calls $1 with each folder, its files and any unusual mode, so that uninstall mirrors install.
define for_each_folder
$(if $(COMMAND),$(call $1,bin,$(COMMAND),755))
$(call $1,include,$(HEADERS))
$(call $1,include/prof,$(wildcard include/prof/*.h))
$(call $1,lib,$(ARCHIVES))
$(if $(LOADABLE),$(call $1,lib/prof,$(LOADABLE)))
$(call $1,lib/pkgconfig,$(PKGCONFIG_FILES))
$(call $1,lib/cmake/prof,$(CMAKE_FILES))
$(foreach n,$(SECTIONS),$(call $1,share/man/man$n,$(filter %.$n,$(PAGES)))$(NEWLINE))
endef

define NEWLINE


endef

define copy_files
@test -d $(call dest,$1) || $(INSTALL) -d $(call dest,$1)
$(INSTALL) -m $(or $3,644) $2 $(call dest,$1)
endef

define remove_files
@for file in $(notdir $2); do rm -f $(call dest,$1)/"$$file" || exit; done
endef

define write_aliases
@umask 022; for name in $(call aliases,$1); do \
	echo '.so man3/$(notdir $1)' >$(call dest,share/man/man3)/"$$name.3" || exit; done

endef

install: all
	$(call for_each_folder,copy_files)
	$(foreach page,$(filter %.3,$(PAGES)),$(call write_aliases,$(page)))

uninstall:
	$(call for_each_folder,remove_files)
	$(call remove_files,share/man/man3, \
		$(foreach page,$(filter %.3,$(PAGES)),$(addsuffix .3,$(call aliases,$(page)))))
	@for folder in include/prof lib/prof lib/cmake/prof; do \
		! test -d $(call dest,"$$folder") || rmdir $(call dest,"$$folder") || true; done

dist:
	@test -e .git || { echo "make dist needs a git checkout of prof" >&2; exit 1; }
	@git diff --quiet HEAD || echo "The tarball leaves out changes that are not committed." >&2
	@mkdir -p $(BUILD)
	git archive --prefix=prof-$(VERSION)/ -o $(BUILD)/prof-$(VERSION).tar.gz HEAD
