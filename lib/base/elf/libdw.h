/* SPDX-License-Identifier: MIT */
/* The few calls of elfutils are declared here, so that neither the build nor a program needs it. */
#ifndef PROFI_LIBDW_H
#define PROFI_LIBDW_H

#include <prof.h>
#include <stdbool.h>
#include <sys/types.h>

/* Room for a Dwarf_Die, or for a Dwarf_Attribute. */
struct profi_dwarf_entry {
	void *opaque[4];
};

/* clang-format off */
#define PROFI_LIBDW_CALLS(X) \
	X(void *, dwarf_begin, (int file, int command)) \
	X(int, dwarf_end, (void *dwarf)) \
	X(int, dwarf_nextcu, (void *dwarf, uint64_t offset, uint64_t *next, size_t *header_size, \
			      uint64_t *abbreviations, uint8_t *address_size, uint8_t *offset_size)) \
	X(struct profi_dwarf_entry *, dwarf_offdie, \
	  (void *dwarf, uint64_t offset, struct profi_dwarf_entry *result)) \
	X(int, dwarf_haspc, (struct profi_dwarf_entry *unit, uint64_t address)) \
	X(int, dwarf_getsrclines, (struct profi_dwarf_entry *unit, void **lines, size_t *count)) \
	X(void *, dwarf_onesrcline, (void *lines, size_t index)) \
	X(int, dwarf_lineaddr, (void *line, uint64_t *address)) \
	X(int, dwarf_linebeginstatement, (void *line, bool *flag)) \
	X(int, dwarf_lineendsequence, (void *line, bool *flag)) \
	X(int, dwarf_lineno, (void *line, int *number)) \
	X(const char *, dwarf_linesrc, (void *line, uint64_t *time, uint64_t *length)) \
	X(int, dwarf_getscopes, \
	  (struct profi_dwarf_entry *unit, uint64_t address, struct profi_dwarf_entry **scopes)) \
	X(int, dwarf_tag, (struct profi_dwarf_entry *entry)) \
	X(struct profi_dwarf_entry *, dwarf_attr_integrate, \
	  (struct profi_dwarf_entry *entry, unsigned name, struct profi_dwarf_entry *attribute)) \
	X(const char *, dwarf_formstring, (struct profi_dwarf_entry *attribute)) \
	X(unsigned, elf_version, (unsigned version)) \
	X(void *, elf_begin, (int file, int command, void *parent)) \
	X(int, elf_end, (void *elf)) \
	X(ssize_t, dwelf_elf_gnu_build_id, (void *elf, const void **id)) \
	X(const char *, dwelf_elf_gnu_debuglink, (void *elf, uint32_t *checksum)) \
	X(unsigned long, crc32, (unsigned long sum, const void *bytes, unsigned size))

extern struct profi_libdw {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration */
#define PROFI_LIBDW_MEMBER(result, name, parameters) result (*name) parameters;
	PROFI_LIBDW_CALLS(PROFI_LIBDW_MEMBER)
} profi_libdw PROF_IMPL_HIDDEN;
/* clang-format on */

/* The first call takes the loader's lock. False if the machine lacks the library. */
bool profi_libdw_load(void);
bool profi_libdw_is_loaded(void);

#endif
