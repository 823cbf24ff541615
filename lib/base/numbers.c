/* SPDX-License-Identifier: MIT */
#include "base/numbers.h"

#include <prof.h>

double profi_sqrt(double x)
{
	double root;

	if (!(x > 0))
		return 0;
	/* Halving the exponent is right to 6%, and each Newton step doubles the digits. */
	root = prof_impl_real((prof_impl_bits(x) >> 1) + (prof_impl_bits(1.0) >> 1));
	for (int step = 0; step < 5; step++)
		root = (root + x / root) / 2;
	return root;
}
