# SPDX-License-Identifier: MIT
"""A stage and an event of petsc4py's, around PETSc's own."""

import sys

import petsc4py

petsc4py.init(sys.argv)
from petsc4py import PETSc  # noqa: E402

vector = PETSc.Vec().createMPI(100)
vector.set(1)
with PETSc.Log.Stage("measure"), PETSc.Log.Event("norms"):
    for _ in range(3):
        vector.dot(vector)
    PETSc.Log.logFlops(1000)
