/* SPDX-License-Identifier: MIT */
/* A process that has recorded no event: whether its samples are worth a report, and if not, why. */
#ifndef PROFI_UNRECORDED_H
#define PROFI_UNRECORDED_H

#include <stdbool.h>

/* As the library is loaded, and as sampling begins or ends in this process. */
void profi_note_sampling(bool is_on);

/* A report has been written, so there is no silence to explain. */
void profi_note_answer(void);

/*
 * It is sampled, and has used more processor time than a helper in a script would, or an observer
 * has work to report. In a handler too.
 */
bool profi_has_worked(void);

/* That, or it is the program that prof run was given. */
bool profi_owes_answer(void);

/* For each copy of the library, as it is loaded. */
void profi_note_copy(void);

/*
 * Whether to write the report as exit begins. The program can start no event, and has threads that
 * would run on through the writing, after its destructors have taken their data.
 */
bool profi_had_better_report_early(void);

/* Those only start other programs, and are not sampled. */
bool profi_is_shell_or_launcher(void);

/* At the end. Only the program that prof run was given says so, and only if it has run no other. */
void profi_explain_silence(void);

#endif
