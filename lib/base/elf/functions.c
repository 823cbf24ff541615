/* SPDX-License-Identifier: MIT */
#include "base/elf/functions.h"

#include <link.h>
#include <string.h>
#include <unistd.h>

typedef ElfW(Phdr) elf_segment;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Sym) elf_symbol;

/* The file is read and not mapped, since it may be cut short at any time. */
static bool read_at(int fd, void *buffer, size_t size, uint64_t offset)
{
	return pread(fd, buffer, size, (off_t)offset) == (ssize_t)size;
}

/* A library may have been rebuilt since it was loaded. */
static bool is_file_of(int fd, const ElfW(Ehdr) * header, const struct profi_object_file *object)
{
	const elf_segment *loaded = object->headers;
	elf_segment segment;

	for (size_t i = 0; i < object->header_count; i++)
		if (!read_at(fd, &segment, sizeof segment, header->e_phoff + i * sizeof segment) ||
		    memcmp(&segment, &loaded[i], sizeof segment) != 0)
			return false;
	return true;
}

static bool read_section(int fd, const ElfW(Ehdr) * header, size_t index, elf_section *section)
{
	return read_at(fd, section, sizeof *section, header->e_shoff + index * sizeof *section);
}

static bool find_symbol(int fd, const elf_section *table, uintptr_t address, elf_symbol *found)
{
	elf_symbol batch[256];

	for (uint64_t at = 0; at < table->sh_size; at += sizeof batch) {
		uint64_t left = table->sh_size - at;
		size_t size = left < sizeof batch ? (size_t)left : sizeof batch;

		if (!read_at(fd, batch, size, table->sh_offset + at))
			return false;
		for (size_t i = 0; i < size / sizeof *batch; i++) {
			if (ELF64_ST_TYPE(batch[i].st_info) == STT_FUNC &&
			    address - batch[i].st_value < batch[i].st_size) {
				*found = batch[i];
				return true;
			}
		}
	}
	return false;
}

bool profi_function_at(const struct profi_object_file *file, uintptr_t address, char *name,
		       size_t size, uintptr_t *offset)
{
	elf_section table, strings;
	elf_symbol symbol;
	ElfW(Ehdr) header;
	int fd = file->fd;

	if (!read_at(fd, &header, sizeof header, 0) || !is_file_of(fd, &header, file))
		return false;
	for (size_t i = 0; i < header.e_shnum && read_section(fd, &header, i, &table); i++) {
		ssize_t length;

		if ((table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM) ||
		    !find_symbol(fd, &table, address, &symbol) ||
		    !read_section(fd, &header, table.sh_link, &strings))
			continue;
		length = pread(fd, name, size - 1, (off_t)(strings.sh_offset + symbol.st_name));
		if (length > 0) {
			name[length] = '\0';
			*offset = address - symbol.st_value;
			return true;
		}
	}
	return false;
}
