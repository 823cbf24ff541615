/* SPDX-License-Identifier: MIT */
#include "base/elf/binary.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

bool profi_binary_read(const struct profi_binary *binary, ElfW(Off) offset, void *data, size_t size)
{
	return pread(binary->fd, data, size, (off_t)offset) == (ssize_t)size;
}

bool profi_binary_of(int fd, struct profi_binary *binary)
{
	binary->fd = fd;
	return profi_binary_read(binary, 0, &binary->header, sizeof binary->header) &&
	       memcmp(binary->header.e_ident, ELFMAG, SELFMAG) == 0 &&
	       binary->header.e_ident[EI_CLASS] == (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32);
}

static bool open_binary(struct profi_binary *binary, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (fd < 0)
		return false;
	if (profi_binary_of(fd, binary))
		return true;
	close(fd);
	return false;
}

bool profi_binary_segment(const struct profi_binary *binary, size_t index, ElfW(Phdr) * segment)
{
	return index < binary->header.e_phnum &&
	       profi_binary_read(binary, binary->header.e_phoff + index * sizeof *segment, segment,
				 sizeof *segment);
}

bool profi_binary_segment_at(const struct profi_binary *binary, ElfW(Off) offset,
			     ElfW(Phdr) * segment)
{
	for (size_t i = 0; profi_binary_segment(binary, i, segment); i++)
		if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz)
			return true;
	return false;
}

/* The first segment of a type that holds the address, or any address if that is 0. */
static bool find_segment(const struct profi_binary *binary, ElfW(Word) type, ElfW(Addr) address,
			 ElfW(Phdr) * segment)
{
	for (size_t i = 0; profi_binary_segment(binary, i, segment); i++)
		if (segment->p_type == type &&
		    (!address || address - segment->p_vaddr < segment->p_filesz))
			return true;
	return false;
}

/* The next dynamic entry that has the tag, from *index on. */
static bool next_entry(const struct profi_binary *binary, ElfW(Sxword) tag, size_t *index,
		       ElfW(Dyn) * entry)
{
	ElfW(Phdr) table;

	if (!find_segment(binary, PT_DYNAMIC, 0, &table))
		return false;
	while (*index < table.p_filesz / sizeof *entry &&
	       profi_binary_read(binary, table.p_offset + (*index)++ * sizeof *entry, entry,
				 sizeof *entry) &&
	       entry->d_tag != DT_NULL)
		if (entry->d_tag == tag)
			return true;
	return false;
}

bool profi_binary_is_static(const char *path)
{
	struct profi_binary binary;
	ElfW(Phdr) segment;
	ElfW(Dyn) entry;
	bool is_static;

	if (!open_binary(&binary, path))
		return false;
	/* The loader, run as a command, has no interpreter either, but it has a name. */
	is_static = find_segment(&binary, PT_LOAD, 0, &segment) &&
		    !find_segment(&binary, PT_INTERP, 0, &segment) &&
		    !next_entry(&binary, DT_SONAME, &(size_t){0}, &entry);
	close(binary.fd);
	return is_static;
}

bool profi_binary_needs(const char *path, bool (*test)(const char *name, const void *arg),
			const void *arg)
{
	struct profi_binary binary;
	ElfW(Phdr) segment;
	ElfW(Dyn) names, entry;
	bool is_found = false;

	if (!open_binary(&binary, path))
		return false;
	if (next_entry(&binary, DT_STRTAB, &(size_t){0}, &names) &&
	    find_segment(&binary, PT_LOAD, names.d_un.d_ptr, &segment)) {
		ElfW(Off) start = segment.p_offset + names.d_un.d_ptr - segment.p_vaddr;

		for (size_t i = 0; !is_found && next_entry(&binary, DT_NEEDED, &i, &entry);) {
			char name[PATH_MAX] = "";

			is_found = pread(binary.fd, name, sizeof name - 1,
					 (off_t)(start + entry.d_un.d_val)) > 0 &&
				   test(name, arg);
		}
	}
	close(binary.fd);
	return is_found;
}
