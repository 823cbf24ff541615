/* SPDX-License-Identifier: MIT */
/*
 * Conjugate gradients over MPI for -laplace(u) = f on the unit square, with u = 0 on the boundary.
 *
 *     mpicc -O2 mpi_cg.c -lprof -o mpi_cg && mpirun -n 4 ./mpi_cg [POINTS-PER-SIDE]
 *
 * Each rank has a strip of rows, and the last one's is twice as tall on purpose. The report shows
 * that rank as the slowest in matvec and waxpy, while the others wait for it in MPI_Allreduce.
 */
#include <errno.h>
#include <math.h>
#include <prof_mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_SIDE 300
#define MAX_SIDE 10000
#define TOLERANCE 1e-10 /* of the residual's norm, relative to the first */
#define MAX_ERROR 1e-8

/* A vector holds this rank's rows of n unknowns, inside a border of zeros and neighbours' rows. */
struct strip {
	int rank, ranks;
	long n, rows, rows_before;
	double *u, *residual, *direction, *product;
};

static long at(const struct strip *s, long row, long column)
{
	return row * (s->n + 2) + column;
}

/* x(1 - x), in 3 flops. The five-point stencil is exact for u = bump(x) bump(y). */
static double bump(const struct strip *s, long i)
{
	double x = (double)i / (double)(s->n + 1);

	return x * (1 - x);
}

/* The first residual is the right-hand side, f h^2, since u starts at 0. */
static void assemble(const struct strip *s)
{
	double cells = (double)((s->n + 1) * (s->n + 1));

	PROF_FUNCTION();
	for (long i = 1; i <= s->rows; i++) {
		for (long j = 1; j <= s->n; j++) {
			long k = at(s, i, j);

			s->residual[k] = 2 * (bump(s, s->rows_before + i) + bump(s, j)) / cells;
			s->direction[k] = s->residual[k];
		}
	}
	PROF_FLOPS(9 * s->rows * s->n);
}

/* Nothing here logs a message: prof counts them in every event that is open. */
static void halo(const struct strip *s, double *x)
{
	int above = s->rank > 0 ? s->rank - 1 : MPI_PROC_NULL;
	int below = s->rank + 1 < s->ranks ? s->rank + 1 : MPI_PROC_NULL;
	int n = (int)s->n;
	MPI_Request requests[4];
	MPI_Status statuses[4];

	PROF_FUNCTION();
	MPI_Irecv(&x[at(s, 0, 1)], n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
	MPI_Irecv(&x[at(s, s->rows + 1, 1)], n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[1]);
	MPI_Isend(&x[at(s, 1, 1)], n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
	MPI_Isend(&x[at(s, s->rows, 1)], n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[3]);
	MPI_Waitall(4, requests, statuses);
}

/* y = A x, once x has its halo */
static void matvec(const struct strip *s, double *y, const double *x)
{
	long stride = s->n + 2;

	PROF_FUNCTION();
	for (long i = 1; i <= s->rows; i++) {
		for (long k = at(s, i, 1); k <= at(s, i, s->n); k++)
			y[k] = 4 * x[k] - x[k - 1] - x[k + 1] - x[k - stride] - x[k + stride];
	}
	PROF_FLOPS(5 * s->rows * s->n);
}

static double dot(const struct strip *s, const double *x, const double *y)
{
	double own = 0, total;

	PROF_FUNCTION();
	for (long i = 1; i <= s->rows; i++) {
		for (long k = at(s, i, 1); k <= at(s, i, s->n); k++)
			own += x[k] * y[k];
	}
	PROF_FLOPS(2 * s->rows * s->n);
	MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
	return total;
}

/* w = a x + y, where w may be x or y */
static void waxpy(const struct strip *s, double *w, double a, const double *x, const double *y)
{
	PROF_FUNCTION();
	for (long i = 1; i <= s->rows; i++) {
		for (long k = at(s, i, 1); k <= at(s, i, s->n); k++)
			w[k] = a * x[k] + y[k];
	}
	PROF_FLOPS(2 * s->rows * s->n);
}

/* Returns the number of iterations. The few scalar operations here are not logged. */
static long cg(const struct strip *s)
{
	PROF_FUNCTION();
	double norm2 = dot(s, s->residual, s->residual);
	double goal = norm2 * TOLERANCE * TOLERANCE;
	long iterations = 0;

	for (; norm2 > goal && iterations < 10 * s->n; iterations++) {
		double previous = norm2, step;

		halo(s, s->direction);
		matvec(s, s->product, s->direction);
		step = norm2 / dot(s, s->direction, s->product);
		waxpy(s, s->u, step, s->direction, s->u);
		waxpy(s, s->residual, -step, s->product, s->residual);
		norm2 = dot(s, s->residual, s->residual);
		waxpy(s, s->direction, norm2 / previous, s->direction, s->residual);
	}
	return iterations;
}

/* The largest difference from the exact solution on any rank. A NaN counts as infinite. */
static double compare(const struct strip *s)
{
	double own = 0, worst;

	PROF_FUNCTION();
	for (long i = 1; i <= s->rows; i++) {
		for (long j = 1; j <= s->n; j++) {
			double exact = bump(s, s->rows_before + i) * bump(s, j);
			double error = fabs(s->u[at(s, i, j)] - exact);

			if (!(error <= own))
				own = isnan(error) ? HUGE_VAL : error;
		}
	}
	PROF_FLOPS(8 * s->rows * s->n);
	MPI_Allreduce(&own, &worst, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
	return worst;
}

static int agrees(const struct strip *s, const char *what, double counted, double expected)
{
	if (s->rank == 0)
		printf("%s: %.0f counted, %.0f by analysis\n", what, counted, expected);
	return counted == expected;
}

/* Holds prof's figures for cg, over all ranks, against the counts on paper. It is collective. */
static int counts_agree(const struct strip *s, long iterations)
{
	double n = (double)s->n, steps = (double)iterations;
	double messages = 2 * (s->ranks - 1) * steps, bytes = messages * n * sizeof(double);
	struct prof_perf_info info;
	int error = prof_mpi_get_perf_info(MPI_COMM_WORLD, PROF_STAGE_ALL, prof_event("cg"), &info);
	int passed = !error;

	if (error == -ENOTSUP)
		return 1; /* prof, or its merging, is switched off */
	passed &= agrees(s, "flops", info.flops, (2 + steps * (5 + 2 * 2 + 3 * 2)) * n * n);
	passed &= agrees(s, "messages sent", (double)info.messages_sent, messages);
	passed &= agrees(s, "messages received", (double)info.messages_received, messages);
	passed &= agrees(s, "bytes sent", (double)info.bytes_sent, bytes);
	passed &= agrees(s, "bytes received", (double)info.bytes_received, bytes);
	passed &= agrees(s, "reductions", (double)info.reductions, s->ranks * (1 + 2 * steps));
	return passed;
}

static int solve(const struct strip *s)
{
	long iterations;
	double error;

	assemble(s);
	PROF_STAGE_PUSH("solve");
	iterations = cg(s);
	PROF_STAGE_POP();
	error = compare(s);
	if (s->rank == 0)
		printf("%ld x %ld unknowns: %ld iterations, largest error %.1e\n", s->n, s->n,
		       iterations, error);
	return counts_agree(s, iterations) && error < MAX_ERROR;
}

/* The rows come in one share more than there are ranks, and the last rank takes two. */
static int run(int rank, int ranks, long n)
{
	long first = rank * n / (ranks + 1);
	long rows = (rank + 1 < ranks ? (rank + 1) * n / (ranks + 1) : n) - first;
	long size = (rows + 2) * (n + 2);
	double *v = calloc((size_t)(4 * size), sizeof *v);
	int passed;

	if (!v) {
		perror("mpi_cg");
		MPI_Abort(MPI_COMM_WORLD, 1);
		return 0;
	}
	passed = solve(&(struct strip){rank, ranks, n, rows, first, v, v + size, v + 2 * size,
				       v + 3 * size});
	free(v);
	fflush(stdout); /* before the report, when both go to one pipe */
	if (!passed && rank == 0)
		fprintf(stderr, "mpi_cg: the solution or a count is wrong\n");
	return passed;
}

int main(int argc, char **argv)
{
	long n = DEFAULT_SIDE;
	char *rest = "";
	int rank, ranks, status = 2;

	MPI_Init(&argc, &argv);
	prof_init(&argc, &argv); /* takes the --prof-* arguments away */
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);
	if (argc > 1)
		n = strtol(argv[1], &rest, 10);
	if (argc <= 2 && !*rest && n > ranks && n <= MAX_SIDE)
		status = !run(rank, ranks, n);
	else if (rank == 0)
		fprintf(stderr, "usage: mpi_cg [POINTS-PER-SIDE, from %d to %d]\n", ranks + 1,
			MAX_SIDE);
	MPI_Finalize(); /* merges the ranks' figures */
	return status;
}
