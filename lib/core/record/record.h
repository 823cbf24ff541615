/* SPDX-License-Identifier: MIT */
/* What the macros do when their inline code cannot. Each runs on the thread that owns the log. */
#ifndef PROFI_RECORD_H
#define PROFI_RECORD_H

#include "core/record/log.h"

/* events.c. Those with a result give the event, or 0 for a name that is refused. */
prof_event_t profi_start(struct prof_impl_log *self, prof_event_t event, const char *file,
			 int line);
void profi_stop(struct prof_impl_log *self, prof_event_t event, const char *file, int line);
void profi_stop_in_general(struct profi_log *log, prof_event_t event, const char *file, int line);
prof_event_t profi_start_name(struct prof_impl_log *self, const char *name, const char *file,
			      int line);
prof_event_t profi_stop_name(struct prof_impl_log *self, const char *name, const char *file,
			     int line);

void profi_stop_counted_in_general(struct profi_log *log, prof_event_t event,
				   const struct profi_charges *charges, enum profi_count time);

/*
 * For modules: a START on a worker. If it has no event open, the tree shows the call under the
 * context, which was another thread's top, and adds nothing there. That thread must still be alive.
 */
void profi_start_under(struct prof_impl_log *self, prof_event_t event,
		       const struct prof_impl_node *context);

/*
 * For modules: a whole call that ends now and took so many ticks of profi_read_clock(). Hooks are
 * not told. One that is aside is other threads' time: it has no self time, and takes none away.
 */
void profi_record_past(struct prof_impl_log *self, prof_event_t event, uint64_t ticks,
		       bool is_aside);
uint64_t profi_read_clock(void);

/* Ends every open call of a thread that is about to exit. */
void profi_stop_all(struct profi_log *log);

/*
 * finish.c. The first is prof_impl_try_stop() for a node whose key has marks, once the gate has
 * been passed. The second records an open call, innermost or not, and takes it off the stack.
 */
int profi_try_stop_marked(struct prof_impl_log *self, prof_event_t event);
void profi_end_call(struct profi_log *log, struct profi_node *node, uint64_t now);

/* Makes the window hold the bucket. False, and a problem, without memory. */
bool profi_widen_window(struct profi_log *log, struct profi_node *node, uint32_t bucket);

/* Gives flops to the call that has just been recorded without any. */
void profi_add_call_flops(struct profi_node *node, double flops);

/* misuse.c. The last needs the lock, unless the log is the caller's own. */
void profi_report_stray_stop(const struct profi_name *event, const char *file, int line);
void profi_report_overlap(const struct profi_log *log, const struct profi_node *node,
			  const char *file, int line);
void profi_report_left_open(const struct profi_log *log, const char *what_ended,
			    bool only_reentered);

/* work.c */
void profi_log_flops(struct prof_impl_log *self, double flops, const char *file, int line);
void profi_log_bytes(struct prof_impl_log *self, int64_t bytes, const char *file, int line);

/* attributes.c */
void profi_attr_begin(struct prof_impl_log *self, const char *key, const char *value,
		      const char *file, int line);
void profi_attr_end(struct prof_impl_log *self, const char *key, const char *file, int line);

/* stages.c */
void profi_stage_push(struct prof_impl_log *self, const char *name, const char *file, int line);
void profi_stage_pop(struct prof_impl_log *self, const char *file, int line);

#endif
