/* SPDX-License-Identifier: MIT */
/* A library with one construct. Built with two names of one length, it has it at one address. */
#ifndef KERNEL
#define KERNEL first
#endif

static int value;

__attribute__((noinline)) static void KERNEL(void)
{
#pragma acc parallel copy(value)
	value++;
}

int run(void);

int run(void)
{
	KERNEL();
	return value;
}
