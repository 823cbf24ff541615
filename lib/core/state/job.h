/* SPDX-License-Identifier: MIT */
/* This process as one rank of a parallel job. The launcher hints which, and a module knows. */
#ifndef PROFI_JOB_H
#define PROFI_JOB_H

#include "core/state/settings.h"
#include "profile/profile.h"

/* What a module says of the job. Its texts last for the process. */
struct profi_job_place {
	const char *runtime;       /* for messages */
	const char *end_call;      /* likewise: the call in which ranks merge */
	const char *merge_setting; /* the name of the one that allows it */
	uint32_t rank;
	uint32_t ranks;    /* 0 while it only says that it is there to join one */
	bool is_spawned;   /* by another job, which has the same settings and ranks of its own */
	bool keeps_origin; /* the run does not begin here, as the process has worked before */
	bool is_apart;     /* it will take part in no merge, whatever the setting comes to say */
};

enum profi_job_phase {
	PROFI_JOB_ALONE,
	PROFI_JOB_EXPECTED, /* a module is there to join a job */
	PROFI_JOB_JOINED,
	PROFI_JOB_MERGED,
};

/* The rank itself is in the registry. The three pointers are set before the phase leaves ALONE. */
extern struct profi_job {
	enum profi_job_phase phase;
	const char *runtime, *end_call;
	const struct profi_setting *merge_setting;
	uint32_t ranks; /* 0 if it is not known */
	bool is_spawned, is_apart;
	uint64_t starts_at_merge;
	struct profi_profile merged; /* on the first rank of the merge, for the streams at exit */
} profi_job PROF_IMPL_HIDDEN;

/* At the start and after a fork: what the launcher's environment says. */
void profi_job_guess(void);
void profi_job_leave(void);

/* True in a job that has merged or is to merge, where a rank has no files of its own to write. */
bool profi_job_merges(void);

/* True on a rank that leaves its warnings to the merge, so that each is given once. */
bool profi_job_is_quiet(void);

/* Whether paths need the rank in them to stay apart from those of other processes. */
bool profi_job_has_other_ranks(void);

#endif
