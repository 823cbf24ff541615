/* SPDX-License-Identifier: MIT */
/* Naming an event from what the runtime says. Its strings may change, so none is remembered. */
#include <stdio.h>
#include <string.h>

#include "modules/openacc/module.h"

static const char *or_empty(const char *text)
{
	return text ? text : "";
}

static const char *subject_of(const struct profi_acc_kind *kind, const acc_event_info *detail)
{
	if (!detail)
		return "";
	if (kind->shape == PROFI_ACC_LAUNCH && PROFI_ACC_HAS(&detail->launch_event, kernel_name))
		return or_empty(detail->launch_event.kernel_name);
	if (kind->shape == PROFI_ACC_TRANSFER && PROFI_ACC_HAS(&detail->data_event, var_name))
		return or_empty(detail->data_event.var_name);
	return "";
}

/* Without its folder, which may differ between builds. */
static const char *file_of(const acc_prof_info *info)
{
	return PROFI_ACC_HAS(info, src_file) ? basename(or_empty(info->src_file)) : "";
}

/* Each part is cut to a share of the name, so that a long one cannot push out the line. */
static prof_event_t event_of(const char *label, const char *subject, const char *file, int line)
{
	char name[PROFI_ACC_NAME_SIZE], number[16] = "";

	if (line > 0)
		snprintf(number, sizeof number, ":%d", line);
	snprintf(name, sizeof name, "%.32s%s%.700s%s%.255s%s", label, *subject ? " " : "", subject,
		 *file ? " " : "", file, number);
	return prof_event(name);
}

static prof_event_t construct_event(const struct profi_acc_kind *kind, const acc_prof_info *info,
				    const struct profi_acc_caller *caller)
{
	const char *function = PROFI_ACC_HAS(info, func_name) ? or_empty(info->func_name) : "";
	const char *file = file_of(info);
	prof_event_t event;

	if (*function || *file)
		return event_of(kind->label, function, file,
				PROFI_ACC_HAS(info, line_no) ? info->line_no : 0);
	event = caller ? profi_acc_site_event(kind, caller) : 0;
	return event ? event : prof_event(kind->label);
}

prof_event_t profi_acc_event(const struct profi_acc_kind *kind, const acc_prof_info *info,
			     const acc_event_info *detail, const struct profi_acc_caller *caller)
{
	const char *subject = subject_of(kind, detail);

	if (kind->shape == PROFI_ACC_CONSTRUCT)
		return construct_event(kind, info, caller);
	return *subject ? event_of(kind->label, subject, "", 0) : prof_event(kind->label);
}
