# SPDX-License-Identifier: MIT
"""Writes five steps with ADIOS2, whose timers are those of PerfStubs.

LD_PRELOAD=PREFIX/lib/prof/libprof-perfstubs.so python perfstubs_adios.py
"""

import adios2
import numpy

field = numpy.linspace(0, 1, 100000)
with adios2.Stream("field.bp", "w") as stream:
    for _ in stream.steps(5):
        field *= 0.5
        stream.write("field", field, field.shape, [0], field.shape)
