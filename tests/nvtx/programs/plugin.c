/* SPDX-License-Identifier: MIT */
/* A library with a copy of NVTX of its own. */
#include <nvtx3/nvToolsExt.h>

int open_in_plugin(void);

int open_in_plugin(void)
{
	const nvtxEventAttributes_t message = {.version = NVTX_VERSION,
					       .size = sizeof message,
					       .messageType = NVTX_MESSAGE_TYPE_ASCII,
					       .message.ascii = "plugin"};

	return nvtxDomainRangePushEx(nvtxDomainCreateA("shared"), &message);
}
