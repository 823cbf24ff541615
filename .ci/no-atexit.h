/* SPDX-License-Identifier: MIT */
/* For coverage.mk. */
#define __cxa_atexit refuse_handler

static int refuse_handler(void (*handler)(void *), void *arg, void *object)
{
	(void)handler, (void)arg, (void)object;
	return -1;
}
