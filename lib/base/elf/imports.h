/* SPDX-License-Identifier: MIT */
/* Changing which function a loaded object calls for a name that it imports. */
#ifndef PROFI_IMPORTS_H
#define PROFI_IMPORTS_H

#include <link.h>
#include <stdbool.h>

/* Gives the address to call for a name, or 0 to leave it as it is. */
typedef ElfW(Addr) (*profi_import_choice)(const struct dl_phdr_info *object, const char *name);

/* True if it changed any. On processors other than x86-64 and AArch64 it never does. */
bool profi_imports_redirect(const struct dl_phdr_info *object, profi_import_choice choose);

#endif
