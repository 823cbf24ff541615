/* SPDX-License-Identifier: MIT */
/* The program's standard streams, which it may have closed and reused for its data. */
#ifndef PROFI_STREAMS_H
#define PROFI_STREAMS_H

#include <stdbool.h>

/* Notes which files descriptors 1 and 2 are, as the library is loaded. */
void profi_streams_note(void);
void profi_streams_after_fork(void);

/* The program has put another file on this descriptor, on purpose. For any descriptor. */
void profi_stream_reopened(int fd);

/* Many programs close stderr as they end. The first keeps a copy, and the second is for the report.
 */
void profi_stream_put_aside(void);
void profi_stream_put_back(void);

/* Whether the descriptor is the file that it was at first, or was last reopened as. */
bool profi_stream_is_original(int fd);

/* One line on stderr, after "prof: ". Text from the program goes through profi_printable(). */
__attribute__((format(printf, 1, 2))) void profi_warn(const char *format, ...);

#endif
