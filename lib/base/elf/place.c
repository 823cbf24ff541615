/* SPDX-License-Identifier: MIT */
#include "base/elf/place.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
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
static bool is_file_of(int fd, const ElfW(Ehdr) * header, const struct profi_object *object)
{
	elf_segment segment;

	for (size_t i = 0; i < object->header_count; i++)
		if (!read_at(fd, &segment, sizeof segment, header->e_phoff + i * sizeof segment) ||
		    memcmp(&segment, &object->headers[i], sizeof segment) != 0)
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

static void read_function(int fd, const struct profi_object *object, struct profi_code_place *place)
{
	elf_section table, strings;
	elf_symbol symbol;
	ElfW(Ehdr) header;

	if (!read_at(fd, &header, sizeof header, 0) || !is_file_of(fd, &header, object))
		return;
	for (size_t i = 0; i < header.e_shnum && read_section(fd, &header, i, &table); i++) {
		if ((table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM) &&
		    find_symbol(fd, &table, place->file_offset, &symbol) &&
		    read_section(fd, &header, table.sh_link, &strings) &&
		    pread(fd, place->function, sizeof place->function - 1,
			  (off_t)(strings.sh_offset + symbol.st_name)) > 0) {
			place->function_offset = place->file_offset - symbol.st_value;
			return;
		}
	}
}

void profi_place_read(const struct profi_object *object, uintptr_t address,
		      profi_line_reader read_line, struct profi_code_place *place)
{
	const char *path = object->path;
	int fd = open(*path ? path : PROFI_PROGRAM_FILE, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	*place = (struct profi_code_place){.file = basename(path),
					   .file_offset = address - object->bias};
	if (fd < 0)
		return;
	read_function(fd, object, place);
	if (read_line)
		read_line(fd, place->file_offset, place->line, sizeof place->line);
	close(fd);
}

void profi_place_name(const struct profi_code_place *place, const char *program, char *text,
		      size_t size)
{
	const char *function = place->function;

	if (*place->line)
		(void)snprintf(text, size, "%s%s(%s)", function, *function ? " " : "", place->line);
	else if (*function)
		(void)snprintf(text, size, "%s+0x%" PRIxPTR, function, place->function_offset);
	else
		(void)snprintf(text, size, "%.255s+0x%" PRIxPTR,
			       *place->file ? place->file : program, place->file_offset);
}
