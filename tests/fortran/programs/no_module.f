C     SPDX-License-Identifier: MIT
C     Each call that needs no module, with padded, empty and long names.
      PROGRAM NOMOD
      INTEGER PROF_EVENT, EVENT
      CHARACTER*40 PADDED
      CHARACTER*300 LONG
      PADDED = ' two words'
      LONG = REPEAT('x', 299)
      EVENT = PROF_EVENT(PADDED)
      CALL PROF_EVENT_START(EVENT)
      CALL REALS
      CALL PROF_STOP(' two words')
      CALL PROF_START(LONG)
      CALL COUNTS
      CALL PROF_EVENT_STOP(PROF_EVENT(LONG))
      CALL PROF_STAGE_PUSH('stage  ')
      CALL PROF_ATTR_BEGIN('key ', 'a value   ')
      CALL PROF_ATTR_END('key')
      CALL PROF_STAGE_POP
      CALL PROF_START('   ')
      CALL PROF_STOP('')
      END

      SUBROUTINE REALS
      REAL*8 AMOUNT
      AMOUNT = 2.5
      CALL PROF_FLOPS(AMOUNT)
      CALL PROF_BYTES(AMOUNT)
      CALL PROF_FLOPS(-AMOUNT)
      END

C     Amounts of 4 bytes, each followed by something else, are refused.
      SUBROUTINE COUNTS
      INTEGER*4 SHORT(3)
      REAL*4 SINGLE(2)
      INTEGER*8 WIDE
      REAL*8 AMOUNT
      DATA SHORT /2000, 8, 0/, SINGLE /1.0, 1E9/, WIDE /2000/
      AMOUNT = 2
      CALL PROF_FLOPS(AMOUNT**40)
      CALL PROF_BYTES(AMOUNT**40)
      CALL PROF_FLOPS(AMOUNT - 2)
      CALL PROF_FLOPS(SHORT(1))
      CALL PROF_BYTES(SHORT(2))
      CALL PROF_FLOPS(SINGLE(1))
      CALL PROF_BYTES(WIDE)
      END
