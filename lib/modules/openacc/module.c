/* SPDX-License-Identifier: MIT */
/* Electing one copy of the module, so that to link it and to load it too counts once. */
#include "modules/openacc/module.h"

#include "base/guard.h"

struct offer {
	acc_prof_callback (*callback)(void);
};

void profi_acc_attach(acc_prof_reg reg)
{
	static const acc_event_t wanted[] = {
		acc_ev_device_init_start,
		acc_ev_device_init_end,
		acc_ev_device_shutdown_start,
		acc_ev_device_shutdown_end,
		acc_ev_enter_data_start,
		acc_ev_enter_data_end,
		acc_ev_exit_data_start,
		acc_ev_exit_data_end,
		acc_ev_update_start,
		acc_ev_update_end,
		acc_ev_compute_construct_start,
		acc_ev_compute_construct_end,
		acc_ev_enqueue_launch_start,
		acc_ev_enqueue_launch_end,
		acc_ev_enqueue_upload_start,
		acc_ev_enqueue_upload_end,
		acc_ev_enqueue_download_start,
		acc_ev_enqueue_download_end,
		acc_ev_wait_start,
		acc_ev_wait_end,
		acc_ev_runtime_shutdown,
	};
	static const struct offer own = {profi_acc_callback};
	PROFI_GUARDED();
	const struct offer *elected;
	acc_prof_callback callback;

	profi_stay_loaded();
	elected = profi_core()->claim("OpenACC", &own);
	callback = elected->callback();
	if (!callback) {
		profi_uncounted("OpenACC", "the process has no thread-specific key left");
		return;
	}
	for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
		reg(wanted[i], callback, acc_reg);
}
