/* SPDX-License-Identifier: MIT */
#include "base/elf/naming.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/elf/binary.h"
#include "base/elf/debug_file.h"
#include "base/elf/demangle.h"
#include "base/elf/symbols.h"
#include "base/heap.h"
#include "base/numbers.h"
#include "base/pages.h"
#include "base/process/apart.h"
#include "base/sort.h"

enum {
	LONGEST_FUNCTION = 4096,
	TEXT_BYTES_EACH = 512,
	LEAST_PART_TO_MATTER = 50,
};

/* Shared, so that a copy of the process can fill it. The texts follow the items. */
struct profi_naming_memory {
	size_t bytes, count;
	bool names_inlined;
	char *next_text;
	struct profi_named_code items[];
};

struct profi_readable_names {
	const struct profi_symbols *symbols;
	const char *texts[]; /* NULL where the symbol will do */
};

/* One file, while its addresses are named. */
struct reading {
	struct profi_code_file *file;
	int fd, debug_fd;
	struct profi_binary binary;
	ElfW(Phdr) segment; /* the last one needed */
};

static struct reading begin_reading(struct profi_code_file *file)
{
	struct reading reading = {file, file ? profi_code_open(file) : -1, .debug_fd = -1};

	if (reading.fd >= 0 && !profi_binary_of(reading.fd, &reading.binary)) {
		close(reading.fd);
		reading.fd = -1;
	}
	return reading;
}

static void end_reading(const struct reading *reading)
{
	if (reading->fd >= 0)
		close(reading->fd);
	if (reading->debug_fd >= 0)
		close(reading->debug_fd);
}

static const struct profi_symbols *symbols_of(const struct reading *reading)
{
	return reading->fd < 0 ? NULL : __atomic_load_n(&reading->file->symbols, __ATOMIC_ACQUIRE);
}

/* They are kept for good. Those that they replace may be in use. */
static void read_symbols(const struct reading *reading, int fd, const struct profi_symbols *old)
{
	struct profi_symbols *symbols = fd < 0 ? NULL : profi_symbols_read(fd, PROFI_ALL_SYMBOLS);

	if (symbols && !__atomic_compare_exchange_n(&reading->file->symbols, (void *)&old, symbols,
						    false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
		profi_symbols_free(symbols);
}

static void read_own_symbols(const struct reading *reading)
{
	if (!symbols_of(reading))
		read_symbols(reading, reading->fd, NULL);
}

static bool has_all_symbols(const struct reading *reading)
{
	return symbols_of(reading) && symbols_of(reading)->is_whole;
}

static void read_debug_symbols(struct reading *reading)
{
	if (reading->fd < 0 || !profi_libdw_load())
		return;
	reading->debug_fd = profi_debug_file_open(reading->fd, reading->file->path);
	if (!has_all_symbols(reading))
		read_symbols(reading, reading->debug_fd, symbols_of(reading));
}

/* As the file was linked. 0 if it has none. */
static uint64_t address_of(struct reading *reading, uint64_t offset)
{
	ElfW(Phdr) *segment = &reading->segment;

	if (offset - segment->p_offset >= segment->p_filesz &&
	    (reading->fd < 0 || !profi_binary_segment_at(&reading->binary, offset, segment))) {
		segment->p_filesz = 0;
		return 0;
	}
	return offset - segment->p_offset + segment->p_vaddr;
}

/* NULL if there is no room for it. */
static const char *keep(struct profi_naming_memory *memory, const char *text)
{
	size_t size = strlen(text) + 1;

	if (size > memory->bytes - (size_t)(memory->next_text - (char *)memory))
		return NULL;
	memory->next_text += size;
	return memcpy(memory->next_text - size, text, size);
}

static struct profi_source_line keep_line(struct profi_naming_memory *memory,
					  struct profi_source_line line, const char *likely_file)
{
	if (line.file)
		line.file = likely_file && strcmp(line.file, likely_file) == 0
				    ? likely_file
				    : keep(memory, line.file);
	return line.file ? line : (struct profi_source_line){0};
}

static void name_by_symbols(struct profi_named_code *first, const struct profi_named_code *end)
{
	struct reading reading = begin_reading(first->code.file);

	read_own_symbols(&reading);
	for (struct profi_named_code *item = first; item < end; item++) {
		const struct profi_symbol *symbol = profi_symbol_at(
			symbols_of(&reading), address_of(&reading, item->code.offset));

		item->function = symbol ? symbol->name : NULL;
	}
	end_reading(&reading);
}

/* Each text is whole before an item points to it, since the work may be cut short. */
static void name_readably(struct profi_naming_memory *memory, struct reading *reading,
			  struct profi_source_lines *lines, struct profi_named_code *first,
			  const struct profi_named_code *end)
{
	const struct profi_symbol *last = NULL;
	struct profi_source_line function_line = {0};
	const char *function = NULL, *inlined;
	char text[LONGEST_FUNCTION];

	for (struct profi_named_code *item = first; item < end; item++) {
		uint64_t address = address_of(reading, item->code.offset);
		const struct profi_symbol *symbol = profi_symbol_at(symbols_of(reading), address);

		if (!symbol)
			continue;
		if (symbol != last) {
			profi_readable_function(symbol->name, text, sizeof text);
			function = keep(memory, text);
			function_line = keep_line(
				memory, profi_source_line_at(lines, symbol->start, true), NULL);
		}
		last = symbol;
		inlined = memory->names_inlined ? profi_inlined_function_at(lines, address) : NULL;
		if (inlined)
			profi_readable_function(inlined, text, sizeof text);
		inlined = inlined ? keep(memory, text) : NULL;
		if (inlined || function)
			PROF_IMPL_STORE(item->function, inlined ? inlined : function);
		item->function_line = function_line;
		item->line = keep_line(memory, profi_source_line_at(lines, address, false),
				       function_line.file);
	}
}

static struct profi_named_code *end_of_file(struct profi_naming_memory *memory,
					    struct profi_named_code *first)
{
	struct profi_named_code *end = first;

	while (end < memory->items + memory->count && end->code.file == first->code.file)
		end++;
	return end;
}

static uint64_t weight_of(const struct profi_named_code *item, const struct profi_named_code *end)
{
	uint64_t weight = 0;

	for (; item < end; item++)
		weight += item->weight;
	return weight;
}

/* Every program has a few samples in these, whose debug files take long and have dull lines. */
static bool is_c_library(const struct profi_code_file *file)
{
	return strncmp(file->name, "libc.so", strlen("libc.so")) == 0 ||
	       strncmp(file->name, "ld-linux", strlen("ld-linux")) == 0;
}

static void name_file(struct profi_naming_memory *memory, struct profi_named_code *first,
		      const struct profi_named_code *end, bool matters)
{
	struct reading reading = begin_reading(first->code.file);
	struct profi_source_lines lines = {0};

	if (reading.fd < 0)
		return;
	if (profi_libdw_load())
		lines = profi_source_lines_open(reading.fd);
	if ((!lines.dwarf || !has_all_symbols(&reading)) &&
	    (matters || !is_c_library(reading.file)))
		read_debug_symbols(&reading);
	if (!lines.dwarf && reading.debug_fd >= 0 && !is_c_library(reading.file))
		lines = profi_source_lines_open(reading.debug_fd);
	name_readably(memory, &reading, &lines, first, end);
	profi_source_lines_close(&lines);
	end_reading(&reading);
}

/* The files that matter come first, in case the time runs out. */
static void name_with_libraries(void *arg)
{
	struct profi_naming_memory *memory = arg;
	struct profi_named_code *const all_end = memory->items + memory->count;
	uint64_t least = weight_of(memory->items, all_end) / LEAST_PART_TO_MATTER;

	for (int pass = 0; pass < 2; pass++) {
		for (struct profi_named_code *first = memory->items, *end; first < all_end;
		     first = end) {
			end = end_of_file(memory, first);
			if ((weight_of(first, end) >= least) == (pass == 0))
				name_file(memory, first, end, pass == 0);
		}
	}
}

static int compare_code(const void *left, const void *right)
{
	const struct profi_code *a = left, *b = right;

	return a->file != b->file ? profi_compare((uintptr_t)a->file, (uintptr_t)b->file)
				  : profi_compare(a->offset, b->offset);
}

static struct profi_naming_memory *map_memory(size_t count, bool names_inlined)
{
	size_t texts_at =
		sizeof(struct profi_naming_memory) + count * sizeof(struct profi_named_code);
	size_t bytes = texts_at + count * TEXT_BYTES_EACH + 64 * (size_t)LONGEST_FUNCTION;
	struct profi_naming_memory *memory =
		mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return NULL;
	*memory = (struct profi_naming_memory){bytes, count, names_inlined,
					       (char *)memory + texts_at};
	return memory;
}

struct profi_naming profi_name_all(void *records, size_t count, size_t size, bool names_inlined,
				   long most_ms)
{
	void *spare = count ? profi_calloc(count / 2 + 1, size) : NULL;
	struct profi_naming_memory *memory = spare ? map_memory(count, names_inlined) : NULL;

	if (spare)
		profi_sort(records, count, size, compare_code, spare);
	profi_free(spare);
	if (!memory)
		return (struct profi_naming){NULL};
	for (size_t i = 0; i < count; i++)
		memcpy(&memory->items[i], (char *)records + i * size, sizeof *memory->items);
	for (struct profi_named_code *first = memory->items; first < memory->items + count;
	     first = end_of_file(memory, first))
		name_by_symbols(first, end_of_file(memory, first));
	if (profi_heap_has_left_malloc() && !profi_is_traced())
		profi_apart(name_with_libraries, memory, most_ms);
	else
		name_with_libraries(memory);
	for (size_t i = 0; i < count; i++)
		memcpy((char *)records + i * size, &memory->items[i], sizeof *memory->items);
	return (struct profi_naming){memory};
}

void profi_naming_free(struct profi_naming naming)
{
	if (naming.memory)
		munmap(naming.memory, naming.memory->bytes);
}

static void make_all_readable(struct profi_code_file *file, const struct profi_symbols *symbols)
{
	size_t bytes = sizeof(struct profi_readable_names) + symbols->count * sizeof(char *);
	struct profi_readable_names *names = profi_map(bytes);
	char text[LONGEST_FUNCTION];

	if (!names)
		return;
	names->symbols = symbols;
	profi_excuse_leaks(true);
	for (size_t i = 0; i < symbols->count; i++) {
		profi_readable_function(symbols->items[i].name, text, sizeof text);
		if (strcmp(text, symbols->items[i].name) != 0)
			names->texts[i] = strdup(text);
	}
	profi_excuse_leaks(false);
	PROF_IMPL_STORE(file->readable, names);
}

void profi_name_function(struct profi_code code, char *text, size_t size)
{
	struct reading reading = begin_reading(code.file);
	const struct profi_readable_names *names = NULL;
	const struct profi_symbol *symbol;
	const char *readable;

	if (code.file && !__atomic_load_n(&code.file->is_prepared, __ATOMIC_ACQUIRE)) {
		read_own_symbols(&reading);
		if (!has_all_symbols(&reading))
			read_debug_symbols(&reading);
		if (symbols_of(&reading))
			make_all_readable(code.file, symbols_of(&reading));
		PROF_IMPL_STORE(code.file->is_prepared, true);
	}
	if (code.file)
		names = __atomic_load_n(&code.file->readable, __ATOMIC_ACQUIRE);
	symbol = names ? profi_symbol_at(names->symbols, address_of(&reading, code.offset)) : NULL;
	readable = symbol ? names->texts[symbol - names->symbols->items] : NULL;
	if (symbol)
		(void)snprintf(text, size, "%s", readable ? readable : symbol->name);
	else
		(void)snprintf(text, size, "%s+0x%" PRIx64, code.file ? code.file->name : "",
			       code.offset);
	end_reading(&reading);
}
