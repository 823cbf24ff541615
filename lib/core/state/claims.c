/* SPDX-License-Identifier: MIT */
#include "core/state/claims.h"

#include "core/state/registry.h"

enum {
	MAX_ROLES = 32
};

const void *profi_claim(const char *role, const void *offer)
{
	static struct {
		const struct profi_name *role;
		const void *holder;
	} claims[MAX_ROLES];
	const struct profi_name *name = profi_names_get(&profi_registry.texts, role);
	const void *holder = offer;

	profi_lock();
	for (int i = 0; name && i < MAX_ROLES; i++) {
		if (!claims[i].role) {
			claims[i].role = name;
			claims[i].holder = offer;
		}
		if (claims[i].role == name) {
			holder = claims[i].holder;
			break;
		}
	}
	profi_unlock();
	return holder;
}
