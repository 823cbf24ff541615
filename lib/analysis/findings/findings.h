/* SPDX-License-Identifier: MIT */
/* Why a run is slow: the few causes that are worth acting on. */
#ifndef PROFI_FINDINGS_H
#define PROFI_FINDINGS_H

#include "analysis/findings/finding.h"
#include "analysis/order.h"

/* The order has its shares. The caller frees the result, which is NULL without memory. */
struct profi_findings *profi_findings_find(const struct profi_order *order);

#endif
