/* SPDX-License-Identifier: MIT */
/* Memory for one document's values. To allocate and free each took a third of the time to read. */
#ifndef PROFI_JSON_POOL_H
#define PROFI_JSON_POOL_H

#include <jansson.h>

/* All zero is empty. */
struct profi_json_pool {
	struct profi_json_block *newest;
	size_t used, room; /* of that block */
};

/* As json_loadb(). The value must not be changed or released, and lasts as long as the pool. */
json_t *profi_json_pool_load(struct profi_json_pool *pool, const char *bytes, size_t size,
			     size_t flags, json_error_t *error);
void profi_json_pool_free(struct profi_json_pool *pool);

#endif
