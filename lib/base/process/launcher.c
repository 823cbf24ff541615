/* SPDX-License-Identifier: MIT */
#include "base/process/launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/system.h"

/* The names of a launcher's variables. */
struct launcher {
	const char *rank;
	const char
		*sign; /* must be set too, where other launchers use the same name for the rank */
	const char *sizes[3];
	const char *local_rank;
	const char *id[5];
	bool (*stir_other_id)(uint32_t id[3]);
	bool may_be_srun;
};

static bool stir_hydra(uint32_t id[3]);

/*
 * A launcher inside another's task passes on that task's variables, so those that run inside others
 * come first. PMI and PMIx are protocols, and leave the rest to the launcher below that speaks
 * them.
 */
static const struct launcher launchers[] = {
	/* jsrun, which sets Open MPI's too */
	{.rank = "JSM_NAMESPACE_RANK",
	 .sizes = {"JSM_NAMESPACE_SIZE"},
	 .local_rank = "JSM_NAMESPACE_LOCAL_RANK",
	 .id = {"LSB_JOBID", "PMIX_NAMESPACE"}},
	{.rank = "OMPI_COMM_WORLD_RANK",
	 .sizes = {"OMPI_COMM_WORLD_SIZE"},
	 .local_rank = "OMPI_COMM_WORLD_LOCAL_RANK",
	 .id = {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports", "SLURM_JOB_ID",
		"SLURM_RESTART_COUNT"}},
	/* MVAPICH's mpirun_rsh */
	{.rank = "MV2_COMM_WORLD_RANK",
	 .sizes = {"MV2_COMM_WORLD_SIZE"},
	 .local_rank = "MV2_COMM_WORLD_LOCAL_RANK"},
	/* Hydra with -pmi-port, and without */
	{.rank = "PMI_ID", .sign = "PMI_PORT", .local_rank = "MPI_LOCALRANKID", .id = {"PMI_PORT"}},
	{.rank = "PMI_RANK",
	 .sign = "MPI_LOCALRANKID",
	 .sizes = {"PMI_SIZE"},
	 .local_rank = "MPI_LOCALRANKID",
	 .id = {"I_MPI_HYDRA_UUID"},
	 .stir_other_id = stir_hydra},
	{.rank = "PALS_RANKID",
	 .sizes = {"PMI_SIZE"},
	 .local_rank = "PALS_LOCAL_RANKID",
	 .id = {"PALS_APID"}},
	{.rank = "FLUX_TASK_RANK",
	 .sizes = {"FLUX_JOB_SIZE"},
	 .local_rank = "FLUX_TASK_LOCAL_ID",
	 .id = {"FLUX_JOB_ID"}},
	{.rank = "PMI_RANK",
	 .sizes = {"PMI_SIZE"},
	 .local_rank = "PMI_LOCAL_RANK",
	 .may_be_srun = true},
	{.rank = "PMIX_RANK",
	 .sizes = {"PMI_SIZE", "SLURM_STEP_NUM_TASKS"},
	 .id = {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports", "SLURM_JOB_ID",
		"SLURM_RESTART_COUNT"},
	 .may_be_srun = true},
	/* Not SLURM_NTASKS, which the one process of a batch script has too. */
	{.rank = "SLURM_PROCID",
	 .sizes = {"SLURM_STEP_NUM_TASKS"},
	 .local_rank = "SLURM_LOCALID",
	 .id = {"SLURM_STEP_ID", "SLURM_JOB_ID", "SLURM_RESTART_COUNT", "SLURM_CLUSTER_NAME"},
	 .may_be_srun = true},
};

#define END (launchers + sizeof launchers / sizeof *launchers)

static bool read_number(const char *name, uint32_t *number)
{
	const char *value = name ? secure_getenv(name) : NULL;
	size_t digits = value ? strspn(value, "0123456789") : 0;

	if (!digits || digits > 9 || value[digits])
		return false;
	*number = (uint32_t)strtoul(value, NULL, 10);
	return true;
}

/*
 * Whatever is typed into the shell of srun --pty inherits the variables of that task, but runs
 * alone. The task itself leads its session, and those of a further srun have no terminal.
 */
static bool is_typed_into_srun(void)
{
	char status[256];
	const char *field;

	if (!secure_getenv("SLURM_PTY_PORT") || getsid(0) == getpid())
		return false;
	profi_read_kernel_file("/proc/self/stat", status, sizeof status);
	/* The terminal is the fifth field after the name. */
	field = strrchr(status, ')');
	for (int i = 0; field && i < 5; i++)
		field = strchr(field + 1, ' ');
	return field && field[1] != '0';
}

/* NULL, and a rank of 0, if there is none. */
static const struct launcher *find_launcher(uint32_t *rank)
{
	for (const struct launcher *each = launchers; each < END; each++) {
		if (!read_number(each->rank, rank) || (each->sign && !secure_getenv(each->sign)))
			continue;
		if (each->may_be_srun && is_typed_into_srun())
			break;
		return each;
	}
	*rank = 0;
	return NULL;
}

uint32_t profi_launcher_rank(void)
{
	uint32_t rank;

	find_launcher(&rank);
	return rank;
}

uint32_t profi_launcher_ranks(void)
{
	uint32_t rank, ranks;
	const struct launcher *launcher = find_launcher(&rank);

	for (size_t i = 0; launcher && launcher->sizes[i]; i++)
		if (read_number(launcher->sizes[i], &ranks))
			return ranks;
	return 0;
}

uint32_t profi_launcher_local_rank(void)
{
	uint32_t rank;

	for (const struct launcher *each = launchers; each < END; each++)
		if (read_number(each->local_rank, &rank))
			return rank;
	return 0;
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
	if (!*names || !secure_getenv(*names))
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
	uint32_t fd, local_ranks;
	size_t length;
	bool is_known = false;

	if (!read_number("PMI_FD", &fd) ||
	    getsockopt((int)fd, SOL_SOCKET, SO_PEERCRED, &proxy, &size))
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
	if (is_known && read_number("MPI_LOCALNRANKS", &local_ranks) &&
	    local_ranks == profi_launcher_ranks())
		stir(id, path);
	return is_known;
}

bool profi_launcher_run_id(uint32_t id[3])
{
	uint32_t rank;
	const struct launcher *each = find_launcher(&rank);

	id[0] = id[1] = id[2] = 2166136261U;
	if (!each || profi_launcher_ranks() == 1)
		return false;
	for (; each < END; each++)
		if (stir_variables(id, each->id) ||
		    (each->stir_other_id && each->stir_other_id(id)))
			return true;
	return false;
}
