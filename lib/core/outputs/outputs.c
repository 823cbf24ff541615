/* SPDX-License-Identifier: MIT */
#include "core/outputs/outputs.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/heap.h"
#include "base/list.h"
#include "base/phrase.h"
#include "base/process/streams.h"
#include "core/outputs/claims.h"
#include "core/outputs/paths.h"
#include "core/outputs/releases.h"
#include "core/state/job.h"
#include "core/state/problems.h"
#include "report/report.h"

struct profi_setting profi_output_setting =
	PROFI_SETTING("output", "PROF_OUTPUT", "stderr", profi_outputs_check,
		      "stderr, stdout, none or paths, separated by commas",
		      .changed = profi_outputs_prepare, .path = PROFI_OUTPUT_LIST);

/* The working directory when the setting was made, since the program may move. */
static const struct profi_name *base_folder;

static unsigned target_of(const char *item)
{
	if (strcmp(item, "stderr") == 0)
		return PROFI_TO_STDERR;
	if (strcmp(item, "stdout") == 0)
		return PROFI_TO_STDOUT;
	return strcmp(item, "none") == 0 ? 0 : PROFI_TO_FILES;
}

const char *profi_outputs_check(const char *list)
{
	char item[PROFI_ITEM_SIZE];
	bool empty = true;

	if (!profi_list_fits(list))
		return "has a path that is too long";
	while (profi_list_next(&list, item)) {
		if (target_of(item) == PROFI_TO_FILES && !profi_format_of(item))
			return "is not a list of stderr, stdout, none and paths that end "
			       "in " PROFI_FORMAT_LIST;
		empty = false;
	}
	return empty ? "names no output" : NULL;
}

unsigned profi_outputs_targets(const char *list)
{
	char item[PROFI_ITEM_SIZE];
	unsigned targets = 0;

	if (!list)
		list = profi_setting_text(&profi_output_setting);
	while (profi_list_next(&list, item))
		targets |= target_of(item);
	return targets;
}

/* Some launchers do not say how many ranks there are. */
static bool may_have_other_ranks(void)
{
	return profi_job_has_other_ranks() ||
	       (profi_registry.is_launched && !PROFI_LOAD(profi_job.ranks));
}

static struct profi_path_request request_for(const char *item, const struct profi_name *folder,
					     bool is_merged)
{
	return (struct profi_path_request){.pattern = item,
					   .folder = folder ? folder->text : NULL,
					   .tag = "",
					   .needs_rank = !is_merged && may_have_other_ranks(),
					   .needs_pid = profi_registry.forked ||
							PROFI_LOAD(profi_job.is_spawned)};
}

static struct profi_path_request request_of_setting(const char *item,
						    const struct profi_name *folder, bool is_merged)
{
	struct profi_path_request request = request_for(item, folder, is_merged);

	if (profi_has_older_release())
		request.tag = ".prof-" PROF_VERSION;
	return request;
}

char *profi_outputs_expand(const char *item, const struct profi_name *folder, bool is_merged)
{
	struct profi_path_request request = request_of_setting(item, folder, is_merged);
	char *path = profi_path_expand(request);
	bool is_writer = !is_merged || PROFI_LOAD(profi_registry.rank) == 0;

	if (!path || !is_writer || request.needs_pid || profi_claim_path(path))
		return path;
	profi_free(path);
	request.needs_pid = true;
	return profi_path_expand(request);
}

const struct profi_name *profi_working_folder(void)
{
	char path[PATH_MAX];

	return getcwd(path, sizeof path) ? profi_names_get(&profi_registry.texts, path) : NULL;
}

void profi_outputs_check_path(const char *item, const struct profi_name *folder,
			      const char *or_else)
{
	char *path = profi_path_expand(request_of_setting(item, folder, true));
	int error = path ? profi_file_check(path) : 0;

	if (error && !profi_job_is_quiet())
		profi_warn("cannot write \"%s\": %s; if that is still so at %s",
			   profi_show(path).text, strerror(-error), or_else);
	profi_free(path);
}

void profi_outputs_prepare(void)
{
	const char *list = profi_setting_text(&profi_output_setting);
	char item[PROFI_ITEM_SIZE];

	if (!(profi_outputs_targets(list) & PROFI_TO_FILES))
		return;
	PROF_IMPL_STORE(base_folder, profi_working_folder());
	while (profi_list_next(&list, item))
		if (target_of(item) == PROFI_TO_FILES)
			profi_outputs_check_path(item, base_folder,
						 "exit, the report goes to stderr");
}

const char *profi_outputs_folder(void)
{
	const struct profi_name *folder = PROFI_LOAD(base_folder);

	return folder ? folder->text : NULL;
}

static int write_file(struct profi_profile *profile, const char *item, bool is_setting,
		      bool is_merged)
{
	char *path = is_setting ? profi_outputs_expand(item, PROFI_LOAD(base_folder), is_merged)
				: profi_path_expand(request_for(item, NULL, is_merged));
	int error = path ? profi_report_to_path(profile, path) : -ENOMEM;

	if (error) {
		profi_problem(PROFI_OUTPUT_FAILED, path ? path : item, NULL, 0, "%s",
			      strerror(-error));
		profi_profile_add_problem(profile, PROFI_OUTPUT_FAILED, path ? path : item,
					  strerror(-error), 1);
	}
	profi_free(path);
	return error;
}

int profi_outputs_write_files(struct profi_profile *profile, const char *list, bool is_merged)
{
	bool is_setting = !list;
	char item[PROFI_ITEM_SIZE];
	int first_error = 0;

	if (!list)
		list = profi_setting_text(&profi_output_setting);
	while (profi_list_next(&list, item)) {
		int error = target_of(item) == PROFI_TO_FILES
				    ? write_file(profile, item, is_setting, is_merged)
				    : 0;

		first_error = first_error ? first_error : error;
	}
	return first_error;
}
