# SPDX-License-Identifier: MIT
"""Heat in a ring, with mpi4py and a kernel in C. Python's events, C's and MPI's make one tree.

P=$(python -c 'import prof; print(*prof.__path__)')
cc -O2 -fPIC -shared stencil.c -I"$P/include" -L"$P/lib" -lprof-core -o libstencil.so
mpirun -n 2 python -m prof heat.py
"""

import ctypes

from mpi4py import MPI

import prof

POINTS, STEPS = 200_000, 100
Field = ctypes.c_double * (POINTS + 2)

world = MPI.COMM_WORLD
stencil = ctypes.CDLL("./libstencil.so")


@prof.event("halo")
def exchange(field: ctypes.Array[ctypes.c_double]) -> None:
    left, right = (world.rank - 1) % world.size, (world.rank + 1) % world.size
    points = memoryview(field).cast("B").cast("d")
    world.Sendrecv(points[1:2], left, recvbuf=points[-1:], source=right)
    world.Sendrecv(points[-2:-1], right, recvbuf=points[:1], source=left)


def main() -> None:
    now, later = Field(), Field()
    now[1] = 1000
    with prof.stage("solve"):
        for _ in range(STEPS):
            with prof.event("step"):
                exchange(now)
                stencil.diffuse(ctypes.c_long(POINTS), now, later)
                now, later = later, now
    with prof.event("sum"):
        heat = world.allreduce(sum(now[1:-1]))
        prof.flops(POINTS)
    if world.rank == 0:
        print(f"total heat {heat:.3f}")


if __name__ == "__main__":
    main()
