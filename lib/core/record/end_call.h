/* SPDX-License-Identifier: MIT */
/* Recording a call that has ended, in all the cases that the usual STOP leaves out. */
#ifndef PROFI_END_CALL_H
#define PROFI_END_CALL_H

#include "core/log/log.h"

/* The rare cases of prof_impl_try_stop_key(), once the gate has been passed. */
const void *profi_try_stop_marked(struct prof_impl_log *self, uint64_t key);

/* Records an open call, innermost or not, and takes it off the stack. */
void profi_end_call(struct profi_log *log, struct profi_node *node, uint64_t now);

/* Gives work to the call that is being recorded, or has just been without any. */
void profi_add_call_work(struct profi_log *log, struct profi_node *node, double flops,
			 uint64_t bytes);

#endif
