/* SPDX-License-Identifier: MIT */
/* PAPI's high-level regions, which go by their names. */
#ifndef BENCH_PAPI_HL_H
#define BENCH_PAPI_HL_H

#include <papi.h>

typedef const char *peer_event_t;

#define PEER_SITE(name) (name)
#define peer_event(name) (name)
#define peer_start(event) ((void)PAPI_hl_region_begin(event))
#define peer_stop(event) ((void)PAPI_hl_region_end(event))

#include "peer.h"

#endif
