# SPDX-License-Identifier: MIT
# A loadable module only lists its objects and the archive, unless it needs another linker.

$(BUILD)/prof/libprof-%.so:
	@mkdir -p $(@D)
	$(LINK_LOADABLE)
