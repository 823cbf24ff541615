/* SPDX-License-Identifier: MIT */
/* A parent and its child each have an event. It fails if the child does. */
#include <prof.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void)
{
	int status = 0;
	pid_t child;

	PROF_START("parent");
	PROF_STOP("parent");
	child = fork();
	PROF_START("both");
	PROF_STOP("both");
	return child < 0 || (child > 0 && waitpid(child, &status, 0) != child) || status != 0;
}
