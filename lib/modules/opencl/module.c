/* SPDX-License-Identifier: MIT */
/* Electing one copy of the module, and its way to OpenCL. */
#include "modules/opencl/command.h"

/* With a layer, prof's own calls go in below it, where they are not taken for the program's. */
static const cl_icd_dispatch *loader, *below_layer;

const cl_icd_dispatch *profi_cl(void)
{
	const cl_icd_dispatch *below = __atomic_load_n(&below_layer, __ATOMIC_ACQUIRE);

	return below ? below : __atomic_load_n(&loader, __ATOMIC_ACQUIRE);
}

static bool set_once(const cl_icd_dispatch **place, const cl_icd_dispatch *table)
{
	const cl_icd_dispatch *none = NULL;

	return __atomic_compare_exchange_n(place, &none, table, false, __ATOMIC_ACQ_REL,
					   __ATOMIC_ACQUIRE);
}

static void offer_loader(const cl_icd_dispatch *table)
{
	set_once(&loader, table);
}

static bool attach_layer(const cl_icd_dispatch *table)
{
	return set_once(&below_layer, table);
}

static const struct profi_cl_module own = {
	.offer_loader = offer_loader,
	.attach_layer = attach_layer,
	.name_device = profi_cl_name_device,
	.track = profi_cl_track,
	.span_begin = profi_cl_span_begin,
	.span_end = profi_cl_span_end,
	.observe = profi_cl_observe,
	.count_reference = profi_cl_count_reference,
	.collect = profi_cl_collect,
};

const struct profi_cl_module *profi_cl_elected(void)
{
	static const void *known;

	/* Even a copy that loses may have lent its table of OpenCL's functions. */
	return profi_elect_module("OpenCL", &own, &known);
}
