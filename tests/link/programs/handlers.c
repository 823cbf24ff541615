/* SPDX-License-Identifier: MIT */
/* With PLUGIN, a library that handles SIGTERM. Else its host. Usage: host PLUGIN FUNCTION */
#include <signal.h>

#ifdef PLUGIN

static void (*earlier)(int);

static void pass_on(int number)
{
	if (earlier != SIG_DFL) {
		earlier(number); /* NOLINT(bugprone-signal-handler,cert-msc54-cpp,cert-sig30-c) */
		return;
	}
	(void)signal(number, SIG_DFL);
	(void)raise(number);
}

void chain(void)
{
	earlier = signal(SIGTERM, pass_on);
}

void nothing(void)
{
}

/* In strict ISO C, signal makes a handler one to run once. */
__attribute__((constructor)) static void save_and_restore(void)
{
	(void)signal(SIGTERM, signal(SIGTERM, SIG_IGN));
}

#else

#include <dlfcn.h>
#include <prof.h>
#include <stdint.h>

int main(int argc, char **argv)
{
	void *function;

	PROF_START("host");
	function = argc == 3 ? dlsym(dlopen(argv[1], RTLD_NOW), argv[2]) : NULL;
	if (!function)
		return 2;
	((void (*)(void))(uintptr_t)function)();
	return raise(SIGTERM);
}

#endif
