# SPDX-License-Identifier: MIT
# What the tests need that Debian lacks, from conda-forge. A suite names the packages of an
# environment in CONDA_NAME, and depends on $(call conda_environment,NAME), which is then in
# $(BUILD)/conda/NAME. Without micromamba the folder is not made, and the suite must say so.

MICROMAMBA ?= $(shell command -v micromamba)

conda_environment = $(if $(MICROMAMBA),$(BUILD)/conda/$1.made)

$(BUILD)/conda/%.made:
	@rm -rf $(basename $@) && mkdir -p $(@D)
	$(MICROMAMBA) create -q -y --override-channels -c conda-forge -p $(abspath $(basename $@)) \
		$(CONDA_$*) >/dev/null
	@touch $@
