/* SPDX-License-Identifier: MIT */
/*
 * Loaded objects and their symbols. dladdr will not do: it knows only exported functions, and takes
 * the lock that a thread holds while it runs a library's constructors.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "openacc/module.h"

typedef ElfW(Phdr) elf_segment;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Sym) elf_symbol;

struct search {
	uintptr_t address;
	struct profi_acc_object *object;
};

static int visit_object(struct dl_phdr_info *info, size_t size, void *arg)
{
	const struct search *search = arg;

	(void)size;
	for (int i = 0; i < info->dlpi_phnum; i++) {
		const elf_segment *segment = &info->dlpi_phdr[i];
		uintptr_t begin = info->dlpi_addr + segment->p_vaddr;

		if (segment->p_type != PT_LOAD || search->address - begin >= segment->p_memsz)
			continue;
		*search->object = (struct profi_acc_object){
			.path = info->dlpi_name ? info->dlpi_name : "",
			.bias = info->dlpi_addr,
			.begin = begin,
			.end = begin + segment->p_memsz,
			.headers = info->dlpi_phdr,
			.header_count = info->dlpi_phnum,
		};
		return 1;
	}
	return 0;
}

bool profi_acc_find_object(uintptr_t address, struct profi_acc_object *object)
{
	return dl_iterate_phdr(visit_object, &(struct search){address, object});
}

static int read_unloads(struct dl_phdr_info *info, size_t size, void *unloads)
{
	(void)size;
	*(uint64_t *)unloads = info->dlpi_subs;
	return 1;
}

uint64_t profi_acc_unloads(void)
{
	uint64_t unloads = 0;

	dl_iterate_phdr(read_unloads, &unloads);
	return unloads;
}

/* The file is read and not mapped, since it may be cut short at any time. */
static bool read_at(int fd, void *buffer, size_t size, uint64_t offset)
{
	return pread(fd, buffer, size, (off_t)offset) == (ssize_t)size;
}

/* A library may have been rebuilt since it was loaded. */
static bool is_file_of(int fd, const ElfW(Ehdr) * header, const struct profi_acc_object *object)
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

/* A return address lies after its call, and so may be the first byte after the function. */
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
			    address - 1 - batch[i].st_value < batch[i].st_size) {
				*found = batch[i];
				return true;
			}
		}
	}
	return false;
}

static bool name_function(int fd, const struct profi_acc_object *object, uintptr_t address,
			  char *text, size_t size)
{
	char name[PROFI_ACC_NAME_SIZE - 64] = "";
	elf_section table, strings;
	elf_symbol symbol;
	ElfW(Ehdr) header;

	if (!read_at(fd, &header, sizeof header, 0) || !is_file_of(fd, &header, object))
		return false;
	for (size_t i = 0; i < header.e_shnum && read_section(fd, &header, i, &table); i++) {
		if ((table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM) ||
		    !find_symbol(fd, &table, address, &symbol) ||
		    !read_section(fd, &header, table.sh_link, &strings) ||
		    pread(fd, name, sizeof name - 1, (off_t)(strings.sh_offset + symbol.st_name)) <
			    1)
			continue;
		snprintf(text, size, "%s+0x%" PRIxPTR, name,
			 (uintptr_t)(address - symbol.st_value));
		return true;
	}
	return false;
}

void profi_acc_describe(const struct profi_acc_object *object, uintptr_t address, char *text,
			size_t size)
{
	const char *path = object->path;
	int fd = open(*path ? path : "/proc/self/exe", O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	address -= object->bias;
	if (fd < 0 || !name_function(fd, object, address, text, size))
		snprintf(text, size, "%s+0x%" PRIxPTR,
			 *path ? basename(path) : program_invocation_short_name, address);
	if (fd >= 0)
		close(fd);
}
