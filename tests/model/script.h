/* SPDX-License-Identifier: MIT */
/* Random sequences of steps. */
#ifndef TESTS_MODEL_SCRIPT_H
#define TESTS_MODEL_SCRIPT_H

#include "model/model.h"

struct script {
	struct step steps[MAX_STEPS];
	size_t count;
};

/* Long loops have calls enough for a budget to leave some untimed. This overwrites the model. */
void make_script(struct script *script, uint64_t seed, bool has_long_loops);
void print_script(const struct script *script);

/* Gives take the step, or the many simple steps of a loop. */
void unroll(struct step step, void (*take)(struct step));

#endif
