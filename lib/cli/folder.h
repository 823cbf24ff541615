/* SPDX-License-Identifier: MIT */
/* One run out of a folder of live files. */
#ifndef CLI_FOLDER_H
#define CLI_FOLDER_H

#include <stddef.h>

#include "cli/numbers.h"
#include "read/live/reader.h"

#define CLI_RUN_HELP "  --run ID             the run whose id begins with ID [the newest]\n"

struct cli_source {
	const char *folder;
	const char *run_prefix; /* NULL for the newest run */
	bool is_quiet;          /* nothing goes to stderr */
};

struct cli_processes {
	struct profi_live_process *items;
	size_t count;
};

struct cli_job {
	struct profi_profile profile;   /* of all the processes */
	struct cli_processes processes; /* by rank; within one, the latest first */
	struct cli_numbers missing_ranks;
	size_t unreadable_files;
};

/* Says why if it fails, and then leaves nothing to free. */
bool cli_job_read(struct cli_job *job, const struct cli_source *source);
void cli_job_free(struct cli_job *job);

/* Whether the job has, or should have, more than one rank. */
bool cli_job_has_ranks(const struct cli_job *job);

/* Frees all but the chosen run's processes, and sorts those. False if no one run is chosen. */
bool cli_choose_run(struct cli_processes *processes, const struct cli_source *source);

/* As the JSON profile has it. */
struct cli_text cli_run_id(const struct profi_live_process *process);

/* Like cli_complain(), about the folder, unless the source is quiet. */
__attribute__((format(printf, 2, 3))) void cli_remark(const struct cli_source *source,
						      const char *format, ...);

#endif
