/* SPDX-License-Identifier: MIT */
/* From a live file's image to its process's profile and stacks. */
#ifndef PROFI_LIVE_PROCESS_H
#define PROFI_LIVE_PROCESS_H

#include "read/live/image.h"
#include "read/live/reader.h"

/* Fills a zeroed process. 0 or -ENOMEM, after which it is still to be freed. */
int profi_live_describe(struct profi_image *image, struct profi_live_process *process);

#endif
