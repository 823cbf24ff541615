/* SPDX-License-Identifier: MIT */
#include "core/snapshot/snapshot.h"

#include <errno.h>

#include "core/snapshot/retired.h"
#include "core/state/job.h"
#include "core/state/metadata.h"
#include "core/state/observer.h"
#include "core/state/peaks.h"
#include "profile/by_rank.h"

static int collect_observers(struct profi_profile *profile)
{
	PROFI_EACH_OBSERVER (observer, collect)
		if (observer->collect(profile))
			return -ENOMEM;
	return 0;
}

int profi_snapshot(enum profi_snapshot_kind kind, struct profi_profile *profile)
{
	profi_drain(false);
	if (kind == PROFI_SNAPSHOT_WHOLE)
		PROFI_TELL(before_report, ());
	return profi_snapshot_as_is(kind, profile);
}

int profi_snapshot_as_is(enum profi_snapshot_kind kind, struct profi_profile *profile)
{
	struct profi_view view;
	int error = 0;

	profi_lock();
	view = profi_view_now();
	if (profi_profile_merge(profile, profi_retired(kind == PROFI_SNAPSHOT_UNSTAGED)) ||
	    profi_snapshot_view(&view, kind, profile) ||
	    (kind == PROFI_SNAPSHOT_WHOLE &&
	     (profi_metadata_collect(profile) || profi_peaks_collect(profile) ||
	      collect_observers(profile) ||
	      profi_profile_seal_part(profile, profi_registry.rank, PROFI_LOAD(profi_job.ranks)))))
		error = -ENOMEM;
	profi_unlock();
	if (error)
		profi_profile_free(profile);
	return error;
}

bool profi_profile_is_idle(const struct profi_profile *profile)
{
	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows)
		if (row->values[PROFI_CALLS].count || profi_row_has_work(row))
			return false;
	return !profile->problems.count;
}
