/* SPDX-License-Identifier: MIT */
/* The loaded object that holds an address, and a name for the place. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/elf/functions.h"
#include "modules/openacc/module.h"

typedef ElfW(Phdr) elf_segment;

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

static bool name_function(int fd, const struct profi_acc_object *object, uintptr_t address,
			  char *text, size_t size)
{
	const struct profi_object_file file = {fd, object->headers, object->header_count};
	char name[PROFI_ACC_NAME_SIZE - 64];
	uintptr_t offset;

	/* A return address lies after its call, and so may be the first byte after the function. */
	if (!profi_function_at(&file, address - 1, name, sizeof name, &offset))
		return false;
	snprintf(text, size, "%s+0x%" PRIxPTR, name, offset + 1);
	return true;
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
