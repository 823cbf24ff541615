/* SPDX-License-Identifier: MIT */
/* From an address to its object and function. */
#include "ompt/place.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/imports.h"

#define PROGRAM "/proc/self/exe"

struct place {
	uintptr_t address; /* in memory, and then in its object */
	const char *path;  /* empty for the program */
	char symbol[1024];
	uintptr_t symbol_offset;
	char line[NAME_MAX + 16];
};

static char *(*demangle)(const char *symbol, char *buffer, size_t *size, int *status);
static char program_path[PATH_MAX];

void profi_ompt_prepare_places(void)
{
	*(void **)&demangle = dlsym(RTLD_DEFAULT, "__cxa_demangle");
	if (readlink(PROGRAM, program_path, sizeof program_path - 1) < 0)
		snprintf(program_path, sizeof program_path, "program");
	profi_ompt_prepare_lines();
}

static int find_object(struct dl_phdr_info *object, size_t size, void *data)
{
	struct place *place = data;

	(void)size;
	if (!profi_object_holds(object, place->address))
		return 0;
	place->path = object->dlpi_name;
	place->address -= object->dlpi_addr;
	return 1;
}

static bool is_runtime(const char *path)
{
	static const char *const names[] = {"libomp.",       "libomp-",   "libomp5.",
					    "libomptarget.", "libiomp5.", "libgomp."};

	for (size_t i = 0; i < sizeof names / sizeof *names; i++)
		if (!strncmp(basename(path), names[i], strlen(names[i])))
			return true;
	return false;
}

static bool fits(uint64_t offset, uint64_t length, size_t size)
{
	return offset <= size && length <= size - offset;
}

static void search_table(const char *image, const ElfW(Shdr) * table, const ElfW(Shdr) * names,
			 struct place *place)
{
	const ElfW(Sym) *symbol = (const void *)(image + table->sh_offset);

	for (size_t left = table->sh_size / sizeof *symbol; left; left--, symbol++) {
		const char *name;

		if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC ||
		    place->address - symbol->st_value >= symbol->st_size ||
		    symbol->st_name >= names->sh_size)
			continue;
		name = image + names->sh_offset + symbol->st_name;
		if (!memchr(name, 0, names->sh_size - symbol->st_name))
			continue;
		snprintf(place->symbol, sizeof place->symbol, "%s", name);
		place->symbol_offset = place->address - symbol->st_value;
		return;
	}
}

/* Unlike dladdr, this knows static functions, and takes no lock. */
static void search_image(const char *image, size_t size, struct place *place)
{
	const ElfW(Ehdr) *header = (const void *)image;
	const ElfW(Shdr) * sections;

	if (size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
	    !fits(header->e_shoff, header->e_shnum * sizeof *sections, size))
		return;
	sections = (const void *)(image + header->e_shoff);
	for (unsigned i = 0; i < header->e_shnum && !place->symbol[0]; i++) {
		const ElfW(Shdr) *table = &sections[i];

		if ((table->sh_type == SHT_SYMTAB || table->sh_type == SHT_DYNSYM) &&
		    table->sh_link < header->e_shnum &&
		    fits(table->sh_offset, table->sh_size, size) &&
		    fits(sections[table->sh_link].sh_offset, sections[table->sh_link].sh_size,
			 size))
			search_table(image, table, &sections[table->sh_link], place);
	}
}

static void read_object(struct place *place)
{
	int file = open(place->path[0] ? place->path : PROGRAM, O_RDONLY | O_CLOEXEC);
	void *image = MAP_FAILED;
	struct stat status;

	if (file < 0)
		return;
	if (!fstat(file, &status))
		image = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
	if (image != MAP_FAILED) {
		search_image(image, (size_t)status.st_size, place);
		munmap(image, (size_t)status.st_size);
	}
	profi_ompt_line(file, place->address, place->line, sizeof place->line);
	close(file);
}

static void describe(struct place *place, char *text, size_t size)
{
	char *readable = NULL;
	const char *function;
	int status;

	/* A compiler's own parts of f are f._omp_fn.0 and the like, or begin with a dot. */
	if (place->line[0] || place->symbol[0] == '.')
		place->symbol[strcspn(place->symbol, ".")] = '\0';
	if (demangle && !strncmp(place->symbol, "_Z", 2))
		readable = demangle(place->symbol, NULL, NULL, &status);
	function = readable ? readable : place->symbol;
	if (place->line[0])
		snprintf(text, size, "%.400s%s(%s)", function, *function ? " " : "", place->line);
	else if (*function)
		snprintf(text, size, "%.400s+0x%" PRIxPTR, function, place->symbol_offset);
	else
		snprintf(text, size, "%.255s+0x%" PRIxPTR,
			 basename(place->path[0] ? place->path : program_path), place->address);
	free(readable);
}

bool profi_ompt_place(const void *return_address, char *text, size_t size)
{
	/* One byte back is inside the call, and so on the construct's line. */
	struct place place = {.address = (uintptr_t)return_address - 1};

	text[0] = '\0';
	if (!return_address)
		return false;
	if (!dl_iterate_phdr(find_object, &place))
		return true;
	if (is_runtime(place.path))
		return false;
	read_object(&place);
	describe(&place, text, size);
	return true;
}
