/* SPDX-License-Identifier: MIT */
/* Recording a call that has ended, in all the cases that the usual STOP leaves out. */
#ifndef PROFI_END_CALL_H
#define PROFI_END_CALL_H

#include "core/record/log.h"

/*
 * The first is prof_impl_try_stop() for a node whose key has marks, once the gate has
 * been passed. The second records an open call, innermost or not, and takes it off the stack.
 */
int profi_try_stop_marked(struct prof_impl_log *self, prof_event_t event);
void profi_end_call(struct profi_log *log, struct profi_node *node, uint64_t now);

/* Gives flops to the call that has just been recorded without any. */
void profi_add_call_flops(struct profi_node *node, double flops);

/* Records the work of the innermost call, which is ending, and hands it down. */
void profi_hand_down_work(struct profi_node *node);

#endif
