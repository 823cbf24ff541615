/* SPDX-License-Identifier: MIT */
/*
 * Conjugate gradients for -laplace(u) = f on the unit square, with u = 0 on the boundary.
 *
 *     cc -O2 -fopenmp cg.c -lprof -o cg && ./cg [POINTS-PER-SIDE] [--prof-output=cg.json]
 *
 * Flops go to the open events of the thread that logs them. So each solver function is called by
 * every thread of one parallel region, and each thread opens the events and logs its own rows.
 */
#include <errno.h>
#include <math.h>
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_SIDE 600
#define MAX_SIDE 10000
#define TOLERANCE 1e-10 /* of the residual's norm, relative to the first */
#define MAX_ERROR 1e-8

/* -DROW_EVENTS times each row too. Most are too short for that, unless PROF_BUDGET=1% is set. */
#ifdef ROW_EVENTS
#define ROW_SCOPE(name) PROF_SCOPE(name)
#else
#define ROW_SCOPE(name) ((void)0)
#endif

/* A vector holds the n by n unknowns inside a border of zeros. */
struct problem {
	long n;
	double *u, *residual, *direction, *product;
	double *row_sums;
};

static long at(const struct problem *p, long row, long column)
{
	return row * (p->n + 2) + column;
}

/* x(1 - x), in 3 flops. The five-point stencil is exact for u = bump(x) bump(y). */
static double bump(const struct problem *p, long i)
{
	double x = (double)i / (double)(p->n + 1);

	return x * (1 - x);
}

/* The first residual is the right-hand side, f h^2, since u starts at 0. */
static void assemble(const struct problem *p)
{
	double cells = (double)((p->n + 1) * (p->n + 1));

	PROF_FUNCTION();
#pragma omp for
	for (long i = 1; i <= p->n; i++) {
		for (long j = 1; j <= p->n; j++) {
			p->residual[at(p, i, j)] = 2 * (bump(p, i) + bump(p, j)) / cells;
			p->direction[at(p, i, j)] = p->residual[at(p, i, j)];
		}
		PROF_FLOPS(9 * p->n);
		PROF_BYTES(16 * p->n);
	}
}

/* y = A x */
static void matvec(const struct problem *p, double *y, const double *x)
{
	long stride = p->n + 2;

	PROF_FUNCTION();
#pragma omp for
	for (long i = 1; i <= p->n; i++) {
		ROW_SCOPE("matvec row");
#pragma omp simd
		for (long k = at(p, i, 1); k <= at(p, i, p->n); k++)
			y[k] = 4 * x[k] - x[k - 1] - x[k + 1] - x[k - stride] - x[k + stride];
		PROF_FLOPS(5 * p->n);
		PROF_BYTES(16 * p->n);
	}
}

/* One thread adds up the rows, so the result is the same on any number of threads. */
static double dot(const struct problem *p, const double *x, const double *y)
{
	double total = 0;

	PROF_FUNCTION();
#pragma omp for
	for (long i = 1; i <= p->n; i++) {
		ROW_SCOPE("dot row");
		double sum = 0;

#pragma omp simd reduction(+ : sum)
		for (long k = at(p, i, 1); k <= at(p, i, p->n); k++)
			sum += x[k] * y[k];
		p->row_sums[i] = sum;
		PROF_FLOPS(2 * p->n);
		PROF_BYTES((x == y ? 8 : 16) * p->n);
	}
#pragma omp single copyprivate(total)
	{
		for (long i = 1; i <= p->n; i++)
			total += p->row_sums[i];
		PROF_FLOPS(p->n);
	}
	return total;
}

/* w = a x + y, where w may be x or y */
static void waxpy(const struct problem *p, double *w, double a, const double *x, const double *y)
{
	PROF_FUNCTION();
#pragma omp for
	for (long i = 1; i <= p->n; i++) {
		ROW_SCOPE("waxpy row");
#pragma omp simd
		for (long k = at(p, i, 1); k <= at(p, i, p->n); k++)
			w[k] = a * x[k] + y[k];
		PROF_FLOPS(2 * p->n);
		PROF_BYTES(24 * p->n);
	}
}

/* Returns the number of iterations. The few scalar operations here are not logged. */
static long cg(const struct problem *p)
{
	PROF_FUNCTION();
	double norm2 = dot(p, p->residual, p->residual);
	double goal = norm2 * TOLERANCE * TOLERANCE;
	long iterations = 0;

	for (; norm2 > goal && iterations < 10 * p->n; iterations++) {
		double previous = norm2, step;

		PROF_START("iteration");
		matvec(p, p->product, p->direction);
		step = norm2 / dot(p, p->direction, p->product);
		waxpy(p, p->u, step, p->direction, p->u);
		waxpy(p, p->residual, -step, p->product, p->residual);
		norm2 = dot(p, p->residual, p->residual);
		waxpy(p, p->direction, norm2 / previous, p->direction, p->residual);
		PROF_STOP("iteration");
	}
	return iterations;
}

/* The largest difference from the exact solution, or NaN if there is one in u. */
static double compare(const struct problem *p)
{
	double worst = 0;

	PROF_FUNCTION();
	for (long i = 1; i <= p->n; i++) {
		for (long j = 1; j <= p->n; j++) {
			double error = fabs(p->u[at(p, i, j)] - bump(p, i) * bump(p, j));

			if (error > worst || isnan(error))
				worst = error;
		}
	}
	PROF_FLOPS(8 * p->n * p->n);
	PROF_BYTES(8 * p->n * p->n);
	return worst;
}

/* Holds prof's total over all threads and stages against the count on paper. */
static int flops_agree(long side, long iterations)
{
	double n = (double)side, points = n * n;
	double per_dot = 2 * points + n;
	double per_iteration = 5 * points + 2 * per_dot + 3 * 2 * points;
	double expected = 9 * points + per_dot + (double)iterations * per_iteration + 8 * points;
	struct prof_perf_info run;

	if (prof_get_stage_info(PROF_STAGE_ALL, &run) == -ENOTSUP)
		return 1; /* prof is switched off */
	printf("flops: %.0f logged, %.0f by analysis\n", run.flops, expected);
	return run.flops == expected;
}

static int run(const struct problem *p)
{
	long iterations = 0;
	double error;

	/* Threads that push no stage of their own follow the main thread's. */
	PROF_STAGE_PUSH("setup");
#pragma omp parallel
	assemble(p);
	PROF_STAGE_POP();

	PROF_STAGE_PUSH("solve");
#pragma omp parallel reduction(max : iterations)
	iterations = cg(p);
	PROF_STAGE_POP();

	PROF_STAGE_PUSH("verify");
	error = compare(p);
	PROF_STAGE_POP();

	printf("%ld x %ld unknowns: %ld iterations, largest error %.1e\n", p->n, p->n, iterations,
	       error);
	return flops_agree(p->n, iterations) && error < MAX_ERROR;
}

int main(int argc, char **argv)
{
	long n = DEFAULT_SIDE, size;
	char *rest = "";
	double *v;
	int passed;

	prof_init(&argc, &argv); /* takes the --prof-* arguments away */
	if (argc > 1)
		n = strtol(argv[1], &rest, 10);
	if (argc > 2 || *rest || n < 1 || n > MAX_SIDE) {
		fprintf(stderr, "usage: cg [POINTS-PER-SIDE, from 1 to %d]\n", MAX_SIDE);
		return 2;
	}
	size = (n + 2) * (n + 2);
	v = calloc((size_t)(4 * size + n + 1), sizeof *v);
	if (!v) {
		perror("cg");
		return 1;
	}
	passed = run(&(struct problem){n, v, v + size, v + 2 * size, v + 3 * size, v + 4 * size});
	free(v);
	fflush(stdout); /* before the report, when both go to one pipe */
	if (!passed)
		fprintf(stderr, "cg: the solution or the flop count is wrong\n");
	prof_finalize();
	return !passed;
}
