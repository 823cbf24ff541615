/* SPDX-License-Identifier: MIT */
/*
 * For a peer whose users register their events at the start, and keep the handles in variables.
 * The linker gathers those variables here, so that a site pays for no test of its own.
 */
#ifndef BENCH_HANDLES_H
#define BENCH_HANDLES_H

typedef int peer_event_t;

struct site {
	const char *name;
	peer_event_t event;
};

#define PEER_SITE(text)                                                                   \
	__extension__({                                                                   \
		static struct site site                                                   \
			__attribute__((section("sites"), used, aligned(16))) = {text, 0}; \
		site.event;                                                               \
	})

/* Finds or registers. */
peer_event_t peer_event(const char *name);

void add_sites(struct site *first, struct site *end);
void register_sites(void);

extern struct site __start_sites[] __attribute__((visibility("hidden")));
extern struct site __stop_sites[] __attribute__((visibility("hidden")));

__attribute__((constructor)) static void add_own_sites(void)
{
	add_sites(__start_sites, __stop_sites);
}

#endif
