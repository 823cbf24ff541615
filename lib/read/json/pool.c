/* SPDX-License-Identifier: MIT */
#include "read/json/pool.h"

#include <pthread.h>
#include <stdlib.h>

enum {
	BLOCK_BYTES = 1 << 16,
};

struct profi_json_block {
	struct profi_json_block *older;
	json_int_t words[]; /* nothing of jansson's needs more alignment */
};

/* Jansson's hooks serve the whole process, and take no argument of ours. */
static _Thread_local struct profi_json_pool *loading;

static void *allocate(size_t size)
{
	struct profi_json_pool *pool = loading;
	size_t words = (size + sizeof(json_int_t) - 1) / sizeof(json_int_t);

	if (!pool)
		return malloc(size);
	if (words > pool->room - pool->used) {
		size_t room = size > BLOCK_BYTES ? words : BLOCK_BYTES / sizeof(json_int_t);
		struct profi_json_block *block = malloc(sizeof *block + room * sizeof(json_int_t));

		if (!block)
			return NULL;
		block->older = pool->newest;
		*pool = (struct profi_json_pool){.newest = block, .room = room};
	}
	pool->used += words;
	return &pool->newest->words[pool->used - words];
}

static void release(void *memory)
{
	if (!loading)
		free(memory);
}

static void set_hooks(void)
{
	json_set_alloc_funcs(allocate, release);
}

json_t *profi_json_pool_load(struct profi_json_pool *pool, const char *bytes, size_t size,
			     size_t flags, json_error_t *error)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	json_t *value;

	pthread_once(&once, set_hooks);
	loading = pool;
	value = json_loadb(bytes, size, flags, error);
	loading = NULL;
	return value;
}

void profi_json_pool_free(struct profi_json_pool *pool)
{
	while (pool->newest) {
		struct profi_json_block *older = pool->newest->older;

		free(pool->newest);
		pool->newest = older;
	}
	*pool = (struct profi_json_pool){0};
}
