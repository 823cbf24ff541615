# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-python

bench-python:
	@rm -rf $(BENCH)/python
	'$(PYTHON)' -m pip install -q --no-index --disable-pip-version-check --root-user-action ignore \
		--config-settings build-dir=$(BUILD) --target $(BENCH)/python ./lib/python
	PROF_OUTPUT=none PYTHONPATH=$(BENCH)/python '$(PYTHON)' bench/python.py
