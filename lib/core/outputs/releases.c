/* SPDX-License-Identifier: MIT */
#include "core/outputs/releases.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "core/state/problems.h"

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define HAS_ONE_THREAD __libc_single_threaded
#else
#define HAS_ONE_THREAD false
#endif

static bool has_older, may_not_look;

static size_t padded(size_t size, size_t alignment)
{
	return (size + alignment - 1) & ~(alignment - 1);
}

static struct profi_copy copy_in_notes(char *notes, size_t size, size_t alignment)
{
	for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
		size_t name = at + sizeof(ElfW(Nhdr)), body;
		ElfW(Nhdr) note;
		int32_t distance;

		memcpy(&note, notes + at, sizeof note);
		body = padded(name + note.n_namesz, alignment);
		at = padded(body + note.n_descsz, alignment);
		if (at <= size && note.n_descsz == sizeof distance &&
		    note.n_namesz == sizeof PROFI_NOTE_NAME &&
		    memcmp(notes + name, PROFI_NOTE_NAME, sizeof PROFI_NOTE_NAME) == 0) {
			memcpy(&distance, notes + body, sizeof distance);
			return (struct profi_copy){note.n_type, notes + body + distance};
		}
	}
	return (struct profi_copy){0};
}

struct profi_copy profi_copy_in(const struct dl_phdr_info *object)
{
	struct profi_copy copy = {0};

	for (int i = 0; i < object->dlpi_phnum && !copy.variable; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_NOTE)
			/* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives numbers */
			copy = copy_in_notes((char *)(object->dlpi_addr + segment->p_vaddr),
					     segment->p_memsz, segment->p_align == 8 ? 8 : 4);
	}
	return copy;
}

struct search {
	unsigned to_pass;
	char name[512];
};

static int find_older(struct dl_phdr_info *object, size_t size, void *arg)
{
	struct profi_copy copy = profi_copy_in(object);
	struct search *search = arg;

	(void)size;
	if (!copy.variable || copy.release >= PROF_IMPL_RELEASE || search->to_pass--)
		return 0;
	(void)snprintf(search->name, sizeof search->name, "%s",
		       *object->dlpi_name ? object->dlpi_name : program_invocation_name);
	return 1;
}

/* One at a time, so that the loader's lock is not held while prof's is taken. */
void profi_releases_look(void)
{
	for (unsigned found = 0; !may_not_look; found++) {
		struct search search = {.to_pass = found};

		if (!dl_iterate_phdr(find_older, &search))
			return;
		PROF_IMPL_STORE(has_older, true);
		/* A child leaves that to its parent: with a problem, even an idle one would report.
		 */
		if (!profi_registry.forked && !profi_problem_is_known(PROFI_UNCOUNTED, search.name))
			profi_problem(
				PROFI_UNCOUNTED, search.name, NULL, 0,
				"it holds an older release of prof, which reports its own figures, "
				"if any, so this one's files have .prof-" PROF_VERSION
				" in their names; for one report, recompile and relink it with "
				"prof " PROF_VERSION);
	}
}

/* A thread that the fork left behind may hold the loader's lock for good. */
void profi_releases_after_fork(void)
{
	may_not_look = may_not_look || !HAS_ONE_THREAD;
}

bool profi_has_older_release(void)
{
	return PROFI_LOAD(has_older);
}
