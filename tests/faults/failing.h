/* SPDX-License-Identifier: MIT */
/*
 * Makes a scenario's calls to the C library fail. The calls of one kind are numbered from 1, and
 * these variables choose among them.
 */
#ifndef TESTS_FAULTS_FAILING_H
#define TESTS_FAULTS_FAILING_H

/* "memory" or "files". */
#define FAULT_KIND "FAULT_KIND"

/* The first and the last that fail. Without them none does, and the callers are listed. */
#define FAULT_FIRST "FAULT_FIRST"
#define FAULT_LAST "FAULT_LAST"

/* The list: a line for each call, which is the same for calls from the same place. */
#define CALLERS_FILE "callers"

/* Names a file to be read in place of the kernel's list of clocks. */
#define FAULT_CLOCKS "FAULT_CLOCKS"

#endif
