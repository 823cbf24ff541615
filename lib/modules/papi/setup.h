/* SPDX-License-Identifier: MIT */
/*
 * Setting PAPI up once. That takes the loader's lock, which a thread holds while a constructor
 * calls prof. So it is done without prof's lock, and no thread waits for it for good.
 */
#ifndef PROFI_PAPI_SETUP_H
#define PROFI_PAPI_SETUP_H

#include <stdbool.h>

/* The function gives NULL, or why it failed. False if this is called from inside it. */
bool profi_papi_set_up_once(const char *(*set_up)(void));

/* NULL once PAPI is set up, and until then why it cannot be used. */
const char *profi_papi_obstacle(void);

#endif
