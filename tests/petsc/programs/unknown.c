/* SPDX-License-Identifier: MIT */
/* All that prof can see of a PETSc without logging. Under ROOM it has the size of a real one. */
#include <stddef.h>

int PetscGetVersion(char *text, size_t size);
int PetscInitialize(void);
int PetscInitialized(int *answer);
int PetscFinalize(void);

static int is_initialized;

#ifdef ROOM
char room[1 << 20] = {1};
#endif

int PetscGetVersion(char *text, size_t size)
{
	(void)size;
	*text = '\0';
	return 0;
}

int PetscInitialize(void)
{
	is_initialized = 1;
	return 0;
}

int PetscInitialized(int *answer)
{
	*answer = is_initialized;
	return 0;
}

int PetscFinalize(void)
{
	return 0;
}
