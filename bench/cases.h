/* SPDX-License-Identifier: MIT */
/* Ways of using START and STOP. Each makes that many pairs, a multiple of PAIRS_STEP. */
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include <stdint.h>

#define PAIRS_STEP 1000
#define RECURSION_DEPTH 8
#define RUN_TIME_NAME "smooth on level %04d" /* 20 bytes */
#define RUN_TIME_NAMES 8

void one_event(uint64_t pairs);
void four_siblings(uint64_t pairs);
void depth_eight(uint64_t pairs);
void by_handle(uint64_t pairs);
void by_handle_of(const char *name, uint64_t pairs); /* any number */
void recursion(uint64_t pairs);
void with_flops(uint64_t pairs);
void alternating_parents(uint64_t pairs);
void run_time_name(uint64_t pairs);
void random_names(uint64_t pairs);
void thousand_sites(uint64_t pairs);   /* sites.c */
void in_shared_object(uint64_t pairs); /* shared.c */

#endif
