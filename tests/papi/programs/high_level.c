/* SPDX-License-Identifier: MIT */
/* Uses PAPI's high-level calls inside an event. */
#include <papi.h>
#include <prof.h>

int main(void)
{
	int error;

	PROF_START("a");
	error = PAPI_hl_region_begin("own region");
	if (!error)
		error = PAPI_hl_region_end("own region");
	PROF_STOP("a");
	return error != PAPI_OK;
}
