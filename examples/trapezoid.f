C     SPDX-License-Identifier: MIT
C     Fortran 77, with no module: the trapezoid rule for pi.
C
C       gfortran trapezoid.f -LPREFIX/lib -lprof && ./a.out
      PROGRAM TRAPEZ
      INTEGER PROF_EVENT, PANEL, I, N
      DOUBLE PRECISION A, B, AREA
      PARAMETER (N = 1000)

      PANEL = PROF_EVENT('panel')
      AREA = 0
      CALL PROF_START('integrate')
      DO 10 I = 1, N
         CALL PROF_EVENT_START(PANEL)
         A = DBLE(I - 1) / N
         B = DBLE(I) / N
         AREA = AREA + (2 / (1 + A * A) + 2 / (1 + B * B)) / N
         CALL PROF_FLOPS(11D0)
         CALL PROF_EVENT_STOP(PANEL)
   10 CONTINUE
      CALL PROF_STOP('integrate')
      WRITE (*, '(F7.5)') AREA
      END
