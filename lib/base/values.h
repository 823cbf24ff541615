/* SPDX-License-Identifier: MIT */
/* Reading the values of settings, the same in every locale. */
#ifndef PROFI_VALUES_H
#define PROFI_VALUES_H

#include "base/clock.h"

/* 0, 1, or -1 for neither. */
int profi_truth_of(const char *value);

enum profi_clock_choice profi_clock_choice_of(const char *value);

/* Bytes, of a number that may end in K, M, G or T for powers of 1024; 0 if it is none. */
uint64_t profi_size_of(const char *value);

/* Reads digits with or without a point, and gives -1 if there are none. */
double profi_take_real(const char **text);

/* Each gives NULL if the value is good, or else what is wrong with it. */
const char *profi_check_boolean(const char *value);
const char *profi_check_clock(const char *value);
const char *profi_check_list(const char *value);
const char *profi_check_path(const char *value);
const char *profi_check_size(const char *value);
const char *profi_check_percentage(const char *value);

#endif
