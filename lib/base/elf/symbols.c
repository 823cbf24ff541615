/* SPDX-License-Identifier: MIT */
#include "base/elf/symbols.h"

#include <string.h>
#include <sys/stat.h>

#include "base/elf/binary.h"
#include "base/numbers.h"
#include "base/pages.h"
#include "base/sort.h"

typedef ElfW(Shdr) elf_section;
typedef ElfW(Sym) elf_symbol;

static bool read_section(const struct profi_binary *binary, size_t index, elf_section *section)
{
	return profi_binary_read(binary, binary->header.e_shoff + index * sizeof *section, section,
				 sizeof *section);
}

static bool find_table(const struct profi_binary *binary, ElfW(Word) type, elf_section *table,
		       elf_section *names)
{
	struct stat file;

	for (size_t i = 0; i < binary->header.e_shnum && read_section(binary, i, table); i++)
		if (table->sh_type == type)
			return read_section(binary, table->sh_link, names) &&
			       fstat(binary->fd, &file) == 0 &&
			       profi_max(table->sh_size, names->sh_size) < (uint64_t)file.st_size;
	return false;
}

/* Of several names for one function, the one that a programmer would use comes last. */
static int compare_symbols(const void *left, const void *right)
{
	const struct profi_symbol *a = left, *b = right;
	int order = profi_compare(a->start, b->start);

	if (!order)
		order = profi_compare(a->size, b->size);
	if (!order)
		order = profi_compare(strspn(b->name, "_"), strspn(a->name, "_"));
	if (!order)
		order = a->is_global - b->is_global;
	if (!order)
		order = profi_compare(strlen(b->name), strlen(a->name));
	return order ? order : strcmp(b->name, a->name);
}

/* One of no size is hand-written code, or the address by which a program knows a library's. */
static void add_functions(struct profi_symbols *symbols, const elf_symbol *table, size_t count,
			  const char *names, size_t names_size, uint64_t address)
{
	for (const elf_symbol *at = table; at < table + count; at++)
		if (ELF64_ST_TYPE(at->st_info) == STT_FUNC && at->st_value &&
		    at->st_name < names_size && names[at->st_name] &&
		    (address == PROFI_ALL_SYMBOLS || address - at->st_value < at->st_size))
			symbols->items[symbols->count++] = (struct profi_symbol){
				at->st_value, profi_max(at->st_size, 1), names + at->st_name,
				ELF64_ST_BIND(at->st_info) != STB_LOCAL};
}

static struct profi_symbols *read_table(const struct profi_binary *binary, const elf_section *table,
					const elf_section *names, uint64_t address)
{
	size_t count = table->sh_size / sizeof(elf_symbol);
	size_t raw_bytes = (count + 1) * profi_max(sizeof(elf_symbol), sizeof(struct profi_symbol));
	size_t names_at = sizeof(struct profi_symbols) + count * sizeof(struct profi_symbol);
	size_t bytes = names_at + names->sh_size + 1;
	struct profi_symbols *symbols = profi_map(bytes);
	void *raw = profi_map(raw_bytes);

	if (symbols)
		*symbols = (struct profi_symbols){bytes, 0, table->sh_type == SHT_SYMTAB};
	if (symbols && raw &&
	    profi_binary_read(binary, table->sh_offset, raw, count * sizeof(elf_symbol)) &&
	    profi_binary_read(binary, names->sh_offset, (char *)symbols + names_at,
			      names->sh_size)) {
		add_functions(symbols, raw, count, (char *)symbols + names_at, names->sh_size,
			      address);
		profi_sort(symbols->items, symbols->count, sizeof *symbols->items, compare_symbols,
			   raw);
	}
	if (raw)
		munmap(raw, raw_bytes);
	if (symbols && symbols->count)
		return symbols;
	profi_symbols_free(symbols);
	return NULL;
}

struct profi_symbols *profi_symbols_read(int fd, uint64_t address)
{
	struct profi_symbols *symbols = NULL;
	struct profi_binary binary;
	elf_section table, names;

	if (!profi_binary_of(fd, &binary))
		return NULL;
	if (find_table(&binary, SHT_SYMTAB, &table, &names))
		symbols = read_table(&binary, &table, &names, address);
	if (!symbols && find_table(&binary, SHT_DYNSYM, &table, &names))
		symbols = read_table(&binary, &table, &names, address);
	return symbols;
}

void profi_symbols_free(struct profi_symbols *symbols)
{
	if (symbols)
		munmap(symbols, symbols->bytes);
}

const struct profi_symbol *profi_symbol_at(const struct profi_symbols *symbols, uint64_t address)
{
	size_t low = 0, high = symbols ? symbols->count : 0;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (symbols->items[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low && address - symbols->items[low - 1].start < symbols->items[low - 1].size
		       ? &symbols->items[low - 1]
		       : NULL;
}
