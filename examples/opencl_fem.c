/* SPDX-License-Identifier: MIT */
/*
 * Integrates the stiffness matrices of linear triangles on an OpenCL device, in batches.
 *
 *     cc -O2 opencl_fem.c -lprof -lOpenCL -o opencl_fem && ./opencl_fem [--prof-device=N]
 *
 * The host only enqueues, so "batch" is short on the host and long on the device. The flops are
 * counted from the kernel's source. A batch may be empty, as a rank's share of a mesh may be: it
 * enqueues nothing, and its NULL event keeps the number of calls the same everywhere.
 */
#define CL_TARGET_OPENCL_VERSION 120

#include <prof_opencl.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	SIDE = 512, /* cells; each is two triangles */
	ELEMENTS = 2 * SIDE * SIDE,
	FLOPS_PER_ELEMENT = 6 + 4 + 9 * 4,
	BATCHES = 5,
};

static const char *source =
	"__kernel void stiffness(__global const float *corners, __global float *matrices)\n"
	"{\n"
	"	__global const float *x = corners + 6 * get_global_id(0), *y = x + 3;\n"
	"	__global float *k = matrices + 9 * get_global_id(0);\n"
	"	float dx[3] = {x[2] - x[1], x[0] - x[2], x[1] - x[0]};\n"
	"	float dy[3] = {y[2] - y[1], y[0] - y[2], y[1] - y[0]};\n"
	"	float scale = 0.5f / (dx[1] * dy[2] - dx[2] * dy[1]);\n"
	"	for (int i = 0; i < 3; i++)\n"
	"		for (int j = 0; j < 3; j++)\n"
	"			k[3 * i + j] = scale * (dx[i] * dx[j] + dy[i] * dy[j]);\n"
	"}\n";

static const size_t batch_sizes[BATCHES] = {ELEMENTS / 4, ELEMENTS / 4, 0, ELEMENTS / 4,
					    ELEMENTS / 4};

static struct {
	float x[3], y[3];
} corners[ELEMENTS];
static float matrices[ELEMENTS][3][3];

struct solver {
	cl_context context;
	cl_command_queue queue;
	cl_program program;
	cl_kernel kernel;
	cl_mem corners, matrices;
};

static void require(int status, const char *what)
{
	if (status) {
		fprintf(stderr, "opencl_fem: cannot %s (error %d)\n", what, status);
		exit(1);
	}
}

/* A parallelogram of area 1. */
static void make_mesh(void)
{
	static const int steps[2][3][2] = {{{0, 0}, {1, 0}, {0, 1}}, {{1, 1}, {0, 1}, {1, 0}}};

	PROF_FUNCTION();
	for (int e = 0; e < ELEMENTS; e++) {
		for (int i = 0; i < 3; i++) {
			int column = e / 2 % SIDE + steps[e % 2][i][0];
			int row = e / 2 / SIDE + steps[e % 2][i][1];

			corners[e].x[i] = ((float)column + 0.25F * (float)row) / SIDE;
			corners[e].y[i] = (float)row / SIDE;
		}
	}
}

static void open_solver(struct solver *s)
{
	cl_device_id device;
	cl_int status;

	PROF_FUNCTION();
	require(prof_cl_pick_device(NULL, CL_DEVICE_TYPE_ALL, &device), "find the device");
	s->context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	require(status, "create a context");
	s->queue = clCreateCommandQueue(s->context, device, CL_QUEUE_PROFILING_ENABLE, &status);
	require(status, "create a queue");
	s->program = clCreateProgramWithSource(s->context, 1, &source, NULL, &status);
	require(status, "create the program");
	require(clBuildProgram(s->program, 1, &device, NULL, NULL, NULL), "build the program");
	s->kernel = clCreateKernel(s->program, "stiffness", &status);
	require(status, "create the kernel");
	s->corners = clCreateBuffer(s->context, CL_MEM_READ_ONLY, sizeof corners, NULL, &status);
	require(status, "allocate the corners");
	s->matrices = clCreateBuffer(s->context, CL_MEM_WRITE_ONLY, sizeof matrices, NULL, &status);
	require(status, "allocate the matrices");
	require(clSetKernelArg(s->kernel, 0, sizeof(cl_mem), &s->corners), "pass the corners");
	require(clSetKernelArg(s->kernel, 1, sizeof(cl_mem), &s->matrices), "pass the matrices");
}

static void close_solver(const struct solver *s)
{
	clReleaseMemObject(s->matrices);
	clReleaseMemObject(s->corners);
	clReleaseKernel(s->kernel);
	clReleaseProgram(s->program);
	clReleaseCommandQueue(s->queue);
	clReleaseContext(s->context);
}

/* The queue is in order, so all batches can use the start of the buffers. */
static void enqueue_batch(const struct solver *s, size_t first, size_t count)
{
	size_t in = count * sizeof *corners, out = count * sizeof *matrices;
	cl_event upload = NULL, kernel = NULL, download = NULL;

	PROF_SCOPE("batch");
	if (count) {
		require(clEnqueueWriteBuffer(s->queue, s->corners, CL_FALSE, 0, in, &corners[first],
					     0, NULL, &upload),
			"upload");
		require(clEnqueueNDRangeKernel(s->queue, s->kernel, 1, NULL, &count, NULL, 0, NULL,
					       &kernel),
			"run the kernel");
		require(clEnqueueReadBuffer(s->queue, s->matrices, CL_FALSE, 0, out,
					    &matrices[first], 0, NULL, &download),
			"download");
	}
	prof_cl_track_transfer("upload", upload, in);
	prof_cl_track("stiffness", kernel, (double)count * FLOPS_PER_ELEMENT);
	prof_cl_track_transfer("download", download, out);

	/* prof holds references of its own until the commands have finished. */
	if (count) {
		clReleaseEvent(upload);
		clReleaseEvent(kernel);
		clReleaseEvent(download);
	}
}

static void integrate(const struct solver *s)
{
	size_t first = 0;

	PROF_FUNCTION();
	for (int i = 0; i < BATCHES; i++) {
		enqueue_batch(s, first, batch_sizes[i]);
		first += batch_sizes[i];
	}
	PROF_START("wait");
	require(clFinish(s->queue), "finish");
	PROF_STOP("wait");
}

/* The integral of |grad u|^2 for u = 2x + 3y, which linear elements get exactly: 13. */
static double energy(void)
{
	double sum = 0;

	PROF_FUNCTION();
	for (int e = 0; e < ELEMENTS; e++) {
		double u[3];

		for (int i = 0; i < 3; i++)
			u[i] = 2.0 * corners[e].x[i] + 3.0 * corners[e].y[i];
		for (int i = 0; i < 3; i++) {
			for (int j = 0; j < 3; j++)
				sum += u[i] * matrices[e][i][j] * u[j];
		}
	}
	PROF_FLOPS((3 * 3 + 9 * 3) * ELEMENTS);
	return sum;
}

/* Returns the number of failures: 0 or 1. */
static int check(const char *what, double value, double expected, double tolerance)
{
	int good = value >= expected - tolerance && value <= expected + tolerance;

	printf("%s %s: %.9g (expected %.9g)\n", good ? "ok  " : "FAIL", what, value, expected);
	return !good;
}

static int check_profile(void)
{
	struct prof_perf_info kernel, whole;
	int error, failures = 0;

	require(prof_fence(), "collect the device's work");
	error = prof_get_perf_info(PROF_STAGE_ALL, prof_event("stiffness"), &kernel);
	if (error == -ENOTSUP) /* prof is switched off */
		return 0;
	require(error, "read the kernel's figures");
	require(prof_get_perf_info(PROF_STAGE_ALL, prof_event("integrate"), &whole),
		"read the event's figures");
	failures += check("kernel calls", (double)kernel.device_calls, BATCHES, 0);
	failures += check("device calls", (double)whole.device_calls, 3 * BATCHES, 0);
	failures +=
		check("device flops", whole.device_flops, (double)ELEMENTS * FLOPS_PER_ELEMENT, 0);
	failures += check("bytes moved", (double)whole.device_bytes,
			  sizeof corners + sizeof matrices, 0);
	return failures;
}

int main(int argc, char **argv)
{
	struct solver solver;
	int failures;

	prof_init(&argc, &argv);
	if (argc > 1) {
		fprintf(stderr, "usage: opencl_fem [--prof-device=N] [--prof-help]\n");
		return 2;
	}
	make_mesh();
	open_solver(&solver);

	PROF_STAGE_PUSH("assembly");
	integrate(&solver);
	PROF_STAGE_POP();

	failures = check("energy", energy(), 13, 1e-4);
	failures += check_profile();
	close_solver(&solver);
	prof_finalize();
	return failures != 0;
}
