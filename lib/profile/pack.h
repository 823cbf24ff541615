/* SPDX-License-Identifier: MIT */
/*
 * A profile as bytes, for the way between ranks. Numbers are base-128 and metrics go by their keys,
 * so the two sides may differ in byte order and in version. Live files hold such bytes, so what one
 * release has packed, every later one must unpack.
 */
#ifndef PROFI_PACK_H
#define PROFI_PACK_H

#include "profile/profile.h"

/* "prof", and the version of the layout. Version 2 lacks programs, a run's processes, spots,
 * and all that by_rank.h keeps. */
#define PROFI_PACK_MAGIC 0x03666f7270U
#define PROFI_PACK_MAGIC_2 0x02666f7270U

/* The caller frees *data. */
int profi_profile_pack(const struct profi_profile *profile, void **data, size_t *size);

/* Fills an empty profile, and trusts nothing: -EBADMSG leaves it empty. */
int profi_profile_unpack(struct profi_profile *profile, const void *data, size_t size);

#endif
