/* SPDX-License-Identifier: MIT */
/*
 * A pool outlives the stage and the pause in which it was made. So the first process posts both in
 * its mailbox, and a worker takes them up before each task, as a thread follows the main one.
 */
#ifndef PROFI_PYTHON_FOLLOWING_H
#define PROFI_PYTHON_FOLLOWING_H

#include "profile/profile.h"
#include "python/extension/mailbox.h"

/* In the first process. The mailbox gets the state in which a worker that starts now begins. */
void profi_following_lead(struct profi_mailbox *box);

/* After Python has pushed or popped a stage, and after it has paused (1) or resumed (-1). */
void profi_following_post_stage(void);
void profi_following_post_pause(int change);

/* In a worker. Unless the stage is NULL it goes on in that one, as a fork would have. */
void profi_following_join(const struct profi_mailbox *box, const char *stage);
void profi_following_catch_up(void);

/* Takes out the pushes and the time of stages that were only followed: the leader has those. */
void profi_following_uncount(struct profi_profile *profile);

/* After a reset or a fork. */
void profi_following_forget_pushes(void);

#endif
