/* SPDX-License-Identifier: MIT */
#include "base/elf/imports.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/elf/objects.h"

/* The relocations that put a function's address in the global offset table. */
#if defined(__x86_64__) && defined(__LP64__)
#define IS_IMPORT(type) ((type) == R_X86_64_JUMP_SLOT || (type) == R_X86_64_GLOB_DAT)
#elif defined(__aarch64__) && defined(__LP64__)
#define IS_IMPORT(type) ((type) == R_AARCH64_JUMP_SLOT || (type) == R_AARCH64_GLOB_DAT)
#else
#define IS_IMPORT(type) false
#endif

static const ElfW(Phdr) * segment_of(const struct dl_phdr_info *object, ElfW(Word) type)
{
	for (int i = 0; i < object->dlpi_phnum; i++)
		if (object->dlpi_phdr[i].p_type == type)
			return &object->dlpi_phdr[i];
	return NULL;
}

static const ElfW(Dyn) * dynamic_entries(const struct dl_phdr_info *object)
{
	static const ElfW(Dyn) none = {.d_tag = DT_NULL};
	const ElfW(Phdr) *segment = segment_of(object, PT_DYNAMIC);

	return segment ? (const ElfW(Dyn) *)(object->dlpi_addr + segment->p_vaddr) : &none;
}

static ElfW(Addr) dynamic_value(const struct dl_phdr_info *object, ElfW(Sxword) tag)
{
	for (const ElfW(Dyn) *entry = dynamic_entries(object); entry->d_tag != DT_NULL; entry++)
		if (entry->d_tag == tag)
			return entry->d_un.d_val;
	return 0;
}

/* glibc adds the load address to these entries, but not to the vDSO's, and musl does not. */
static const void *dynamic_table(const struct dl_phdr_info *object, ElfW(Sxword) tag)
{
	ElfW(Addr) value = dynamic_value(object, tag);

	if (value && !profi_segment_at(object, value))
		value += object->dlpi_addr;
	return (const void *)value;
}

/* The loader makes the whole pages of the RELRO segment read-only, and they are left so. */
bool profi_import_set(const struct dl_phdr_info *object, ElfW(Addr) * slot, ElfW(Addr) address)
{
	const ElfW(Phdr) *relro = segment_of(object, PT_GNU_RELRO);
	ElfW(Addr) page_size = (ElfW(Addr))sysconf(_SC_PAGESIZE);
	ElfW(Addr) page = (ElfW(Addr))slot & ~(page_size - 1);
	ElfW(Addr) start = relro ? object->dlpi_addr + relro->p_vaddr : 0;
	bool is_sealed = relro && page >= (start & ~(page_size - 1)) &&
			 page < ((start + relro->p_memsz) & ~(page_size - 1));

	if (is_sealed && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0)
		return false;
	__atomic_store_n(slot, address, __ATOMIC_RELEASE);
	if (is_sealed)
		mprotect((void *)page, page_size, PROT_READ);
	return true;
}

static void visit_table(const struct dl_phdr_info *object, ElfW(Sxword) table_tag,
			ElfW(Sxword) size_tag, profi_import_visitor visit, void *arg)
{
	const ElfW(Rela) *relocations = dynamic_table(object, table_tag);
	const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
	const char *names = dynamic_table(object, DT_STRTAB);
	size_t count = dynamic_value(object, size_tag) / sizeof *relocations;
	/* Those that name no symbol come first, and in a large library they are nearly all. */
	size_t first = table_tag == DT_RELA ? dynamic_value(object, DT_RELACOUNT) : 0;

	for (size_t i = first; relocations && symbols && names && i < count; i++) {
		const ElfW(Sym) * symbol;

		if (!IS_IMPORT(ELF64_R_TYPE(relocations[i].r_info)))
			continue;
		symbol = &symbols[ELF64_R_SYM((uint64_t)relocations[i].r_info)];
		if (symbol->st_shndx == SHN_UNDEF)
			visit(object, names + symbol->st_name,
			      (ElfW(Addr) *)(object->dlpi_addr + relocations[i].r_offset), arg);
	}
}

void profi_imports_visit(const struct dl_phdr_info *object, profi_import_visitor visit, void *arg)
{
	visit_table(object, DT_JMPREL, DT_PLTRELSZ, visit, arg);
	visit_table(object, DT_RELA, DT_RELASZ, visit, arg);
}

struct redirection {
	profi_import_choice choose;
	bool has_changed;
};

static void redirect(const struct dl_phdr_info *object, const char *name, ElfW(Addr) * slot,
		     void *arg)
{
	struct redirection *redirection = arg;
	ElfW(Addr) address = redirection->choose(object, name);

	if (address && *slot != address && profi_import_set(object, slot, address))
		redirection->has_changed = true;
}

bool profi_imports_redirect(const struct dl_phdr_info *object, profi_import_choice choose)
{
	struct redirection redirection = {choose, false};

	profi_imports_visit(object, redirect, &redirection);
	return redirection.has_changed;
}

/* Gives the first symbol with the name's hash, and sets the end of those that may follow it. */
static uint32_t hashed_symbols(const uint32_t *table, const char *name, uint32_t *end)
{
	uint32_t bucket_count = table[0], first_hashed = table[1], filter_words = table[2];
	const uint32_t *buckets = (const uint32_t *)((const ElfW(Addr) *)&table[4] + filter_words);
	const uint32_t *chains = buckets + bucket_count;
	uint32_t hash = 5381, first;

	for (; *name; name++)
		hash = 33 * hash + (unsigned char)*name;
	*end = first = bucket_count ? buckets[hash % bucket_count] : 0;
	while (first && !(chains[(*end)++ - first_hashed] & 1))
		continue;
	return first;
}

ElfW(Addr) profi_exported_function(const struct dl_phdr_info *object, const char *name)
{
	const uint32_t *gnu_table = dynamic_table(object, DT_GNU_HASH);
	const Elf_Symndx *old_table = dynamic_table(object, DT_HASH);
	const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
	const char *names = dynamic_table(object, DT_STRTAB);
	uint32_t end = old_table ? (uint32_t)old_table[1] : 0;

	for (uint32_t i = gnu_table ? hashed_symbols(gnu_table, name, &end) : 0; i < end; i++)
		if (symbols[i].st_shndx != SHN_UNDEF &&
		    ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC &&
		    !strcmp(names + symbols[i].st_name, name))
			return object->dlpi_addr + symbols[i].st_value;
	return 0;
}

struct function_search {
	const char *name;
	ElfW(Addr) address;
};

static int find_function(struct dl_phdr_info *object, size_t size, void *arg)
{
	struct function_search *search = arg;

	(void)size;
	search->address = profi_exported_function(object, search->name);
	return search->address != 0;
}

ElfW(Addr) profi_first_function(const char *name)
{
	struct function_search search = {name, 0};

	dl_iterate_phdr(find_function, &search);
	return search.address;
}

bool profi_object_needs(const struct dl_phdr_info *object, const char *file)
{
	const char *names = dynamic_table(object, DT_STRTAB);

	for (const ElfW(Dyn) *entry = dynamic_entries(object); names && entry->d_tag != DT_NULL;
	     entry++)
		if (entry->d_tag == DT_NEEDED && !strcmp(names + entry->d_un.d_val, file))
			return true;
	return false;
}
