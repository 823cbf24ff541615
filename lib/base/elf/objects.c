/* SPDX-License-Identifier: MIT */
#include "base/elf/objects.h"

#include <dlfcn.h>
#include <string.h>

const ElfW(Phdr) * profi_segment_at(const struct dl_phdr_info *object, uintptr_t address)
{
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD &&
		    address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
			return segment;
	}
	return NULL;
}

/* Until it is found, the object's start is the address to look for. */
static int visit_object(struct dl_phdr_info *info, size_t size, void *arg)
{
	struct profi_object *object = arg;
	const ElfW(Phdr) *segment = profi_segment_at(info, object->start);

	(void)size;
	if (!segment)
		return 0;
	*object = (struct profi_object){
		.path = info->dlpi_name ? info->dlpi_name : "",
		.bias = info->dlpi_addr,
		.start = info->dlpi_addr + segment->p_vaddr,
		.size = segment->p_memsz,
		.headers = info->dlpi_phdr,
		.header_count = info->dlpi_phnum,
	};
	return 1;
}

bool profi_object_at(uintptr_t address, struct profi_object *object)
{
	object->start = address;
	return dl_iterate_phdr(visit_object, object);
}

void *profi_object_open(const char *name, int flags)
{
	/* To name dlopen would draw a warning from the linker in every static program. */
	void *symbol = dlsym(RTLD_DEFAULT, "dlopen"), *object = NULL;
	void *(*open_object)(const char *name, int flags);

	memcpy(&open_object, &symbol, sizeof symbol);
	if (symbol)
		object = open_object(name, flags);
	if (!object)
		dlerror();
	return object;
}

static int read_unloads(struct dl_phdr_info *info, size_t size, void *unloads)
{
	(void)size;
	*(uint64_t *)unloads = info->dlpi_subs;
	return 1;
}

uint64_t profi_object_unloads(void)
{
	uint64_t unloads = 0;

	dl_iterate_phdr(read_unloads, &unloads);
	return unloads;
}

static int count_changes(struct dl_phdr_info *object, size_t size, void *changes)
{
	(void)size;
	*(uint64_t *)changes = profi_changes_of(object);
	return 1;
}

uint64_t profi_object_changes(void)
{
	uint64_t changes = 1;

	dl_iterate_phdr(count_changes, &changes);
	return changes;
}
