/* SPDX-License-Identifier: MIT */
#include "base/elf/imports.h"

#include <sys/mman.h>
#include <unistd.h>

/* The relocations that put a function's address in the global offset table. */
#if defined(__x86_64__) && defined(__LP64__)
#define IS_IMPORT(type) ((type) == R_X86_64_JUMP_SLOT || (type) == R_X86_64_GLOB_DAT)
#elif defined(__aarch64__) && defined(__LP64__)
#define IS_IMPORT(type) ((type) == R_AARCH64_JUMP_SLOT || (type) == R_AARCH64_GLOB_DAT)
#endif

#ifdef IS_IMPORT

static const ElfW(Phdr) * segment_of(const struct dl_phdr_info *object, ElfW(Word) type)
{
	for (int i = 0; i < object->dlpi_phnum; i++)
		if (object->dlpi_phdr[i].p_type == type)
			return &object->dlpi_phdr[i];
	return NULL;
}

static ElfW(Addr) dynamic_value(const struct dl_phdr_info *object, ElfW(Sxword) tag)
{
	const ElfW(Phdr) *segment = segment_of(object, PT_DYNAMIC);
	const ElfW(Dyn) *entry =
		segment ? (const ElfW(Dyn) *)(object->dlpi_addr + segment->p_vaddr) : NULL;

	for (; entry && entry->d_tag != DT_NULL; entry++)
		if (entry->d_tag == tag)
			return entry->d_un.d_val;
	return 0;
}

/* glibc adds the load address to these entries, and musl does not. */
static const void *dynamic_table(const struct dl_phdr_info *object, ElfW(Sxword) tag)
{
	ElfW(Addr) value = dynamic_value(object, tag);

	return (const void *)(value && value < object->dlpi_addr ? value + object->dlpi_addr
								 : value);
}

/* The loader makes the whole pages of the RELRO segment read-only, and they are left so. */
static bool store(const struct dl_phdr_info *object, ElfW(Addr) * slot, ElfW(Addr) address)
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

static bool redirect_table(const struct dl_phdr_info *object, profi_import_choice choose,
			   ElfW(Sxword) table_tag, ElfW(Sxword) size_tag)
{
	const ElfW(Rela) *relocations = dynamic_table(object, table_tag);
	const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
	const char *names = dynamic_table(object, DT_STRTAB);
	size_t count = dynamic_value(object, size_tag) / sizeof *relocations;
	bool changed = false;

	for (size_t i = 0; relocations && symbols && names && i < count; i++) {
		const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
		ElfW(Addr) *slot = (ElfW(Addr) *)(object->dlpi_addr + relocations[i].r_offset);
		ElfW(Addr) address = 0;

		if (IS_IMPORT(ELF64_R_TYPE(relocations[i].r_info)) && symbol->st_shndx == SHN_UNDEF)
			address = choose(object, names + symbol->st_name);
		if (address && *slot != address && store(object, slot, address))
			changed = true;
	}
	return changed;
}

bool profi_imports_redirect(const struct dl_phdr_info *object, profi_import_choice choose)
{
	bool changed = redirect_table(object, choose, DT_JMPREL, DT_PLTRELSZ);

	return redirect_table(object, choose, DT_RELA, DT_RELASZ) || changed;
}

#else

bool profi_imports_redirect(const struct dl_phdr_info *object, profi_import_choice choose)
{
	(void)object, (void)choose;
	return false;
}

#endif
