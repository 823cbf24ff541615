/* SPDX-License-Identifier: MIT */
/*
 * Writing a profile. Writers read the profile and nothing else, and what they write does not depend
 * on the order of its tables. The caller has selected the C locale and masked floating-point traps.
 */
#ifndef PROFI_REPORT_H
#define PROFI_REPORT_H

#include "base/file.h"
#include "profile/profile.h"
#include "report/formats.h"

struct profi_format;

/* The format that a path's extension picks, in either case, or NULL. ".txt" is such a path. */
const struct profi_format *profi_format_of(const char *path);

int profi_report_to_fd(const struct profi_profile *profile, const struct profi_format *format,
		       int fd);

/* Through profi_file_write(). -EINVAL if the extension picks no format. */
int profi_report_to_path(const struct profi_profile *profile, const char *path);

/* What profi_report_to_path() would fail with, as far as that is known without creating a file. */
int profi_report_check_path(const char *path);

#endif
