/* SPDX-License-Identifier: MIT */
/*
 * What a loaded object imports and exports, and changing which function it calls for a name. None
 * of this takes the loader's lock.
 */
#ifndef PROFI_IMPORTS_H
#define PROFI_IMPORTS_H

#include <link.h>
#include <stdbool.h>

/* Gives the address to call for a name, or 0 to leave it as it is. */
typedef ElfW(Addr) (*profi_import_choice)(const struct dl_phdr_info *object, const char *name);

/* True if it changed any. On processors other than x86-64 and AArch64 it never does. */
bool profi_imports_redirect(const struct dl_phdr_info *object, profi_import_choice choose);

/* The slot holds what a call leads to: an address in the object itself, until it is bound. */
typedef void (*profi_import_visitor)(const struct dl_phdr_info *object, const char *name,
				     ElfW(Addr) * slot, void *arg);

/* It too sees none on other processors. */
void profi_imports_visit(const struct dl_phdr_info *object, profi_import_visitor visit, void *arg);
bool profi_import_set(const struct dl_phdr_info *object, ElfW(Addr) * slot, ElfW(Addr) address);

/* The object's own definition, of any version, or 0. */
ElfW(Addr) profi_exported_function(const struct dl_phdr_info *object, const char *name);

/* That of the first object to have one. Unlike dlsym, it never calls malloc. */
ElfW(Addr) profi_first_function(const char *name);

/* Whether it was linked with the library of this file name. */
bool profi_object_needs(const struct dl_phdr_info *object, const char *file);

#endif
