/* SPDX-License-Identifier: MIT */
#include "base/launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base/system.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The value of the first of these variables that holds a number, or 0. */
static uint32_t first_number(const char *const *names)
{
	for (; *names; names++) {
		const char *value = secure_getenv(*names);

		if (value && *value >= '0' && *value <= '9')
			return (uint32_t)strtoul(value, NULL, 10);
	}
	return 0;
}

uint32_t profi_launcher_rank(void)
{
	return first_number(NAMES("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
				  "MV2_COMM_WORLD_RANK", "SLURM_PROCID"));
}

uint32_t profi_launcher_ranks(void)
{
	/* Not SLURM_NTASKS, which the one process of a batch script has too. */
	return first_number(NAMES("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
				  "SLURM_STEP_NUM_TASKS"));
}

/* FNV-1a in three lanes. Ranks of different versions must agree, so this never changes. */
static void stir(uint32_t id[3], const char *text)
{
	do {
		for (uint32_t lane = 0; lane < 3; lane++)
			id[lane] = (id[lane] ^ (unsigned char)*text) * (16777619U + 2 * lane) +
				   (id[(lane + 2) % 3] >> 15);
	} while (*text++);
}

/* The first variable must be set; the others make the id rarer. */
static bool stir_variables(uint32_t id[3], const char *const *names)
{
	if (!secure_getenv(*names))
		return false;
	for (; *names; names++)
		stir(id, secure_getenv(*names) ? secure_getenv(*names) : "");
	return true;
}

/*
 * MPICH's Hydra puts no id in the environment. But the proxy at the other end of PMI_FD was told
 * where mpiexec listens, which is the same on every node.
 */
static bool stir_hydra(uint32_t id[3])
{
	struct ucred proxy;
	socklen_t size = sizeof proxy;
	char path[64], words[1024];
	size_t length;
	bool is_known = false;

	if (!secure_getenv("PMI_FD") ||
	    getsockopt((int)first_number(NAMES("PMI_FD")), SOL_SOCKET, SO_PEERCRED, &proxy, &size))
		return false;
	(void)snprintf(path, sizeof path, "/proc/%d/cmdline", (int)proxy.pid);
	length = profi_read_kernel_file(path, words, sizeof words);
	for (const char *word = words, *next; word < words + length; word = next) {
		next = word + strlen(word) + 1;
		if (next < words + length &&
		    (strcmp(word, "--control-port") == 0 || strcmp(word, "--pgid") == 0)) {
			stir(id, next);
			is_known = true;
		}
	}
	/* Ports come round again. With one node there is one proxy, whose pid helps. */
	if (first_number(NAMES("MPI_LOCALNRANKS")) == profi_launcher_ranks())
		stir(id, path);
	return is_known;
}

bool profi_launcher_run_id(uint32_t id[3])
{
	static const char *const intel[] = {"I_MPI_HYDRA_UUID", NULL};
	static const char *const pmix[] = {"PMIX_NAMESPACE",
					   "OMPI_MCA_orte_precondition_transports", "SLURM_JOB_ID",
					   "SLURM_RESTART_COUNT", NULL};
	static const char *const pals[] = {"PALS_APID", NULL};
	static const char *const slurm[] = {"SLURM_STEP_ID", "SLURM_JOB_ID", "SLURM_RESTART_COUNT",
					    "SLURM_CLUSTER_NAME", NULL};

	id[0] = id[1] = id[2] = 2166136261U;
	return profi_launcher_ranks() > 1 &&
	       (stir_variables(id, intel) || stir_hydra(id) || stir_variables(id, pmix) ||
		stir_variables(id, pals) || stir_variables(id, slurm));
}
