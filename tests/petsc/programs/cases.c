/* SPDX-License-Identifier: MIT */
/* Each argument up to the first option is a case, which gets a PetscInitialize of its own. */
#include <petscviewer.h>

#define CHECK(call) PetscCallAbort(PETSC_COMM_SELF, call)
#define BEGIN(event) CHECK(PetscLogEventBegin(event, 0, 0, 0, 0))
#define END(event) CHECK(PetscLogEventEnd(event, 0, 0, 0, 0))

static PetscLogEvent new_event(const char *name)
{
	PetscLogEvent event;
	PetscClassId class_id;

	CHECK(PetscClassIdRegister("Physics", &class_id));
	CHECK(PetscLogEventRegister(name, class_id, &event));
	return event;
}

static void push(const char *name)
{
	PetscLogStage stage;

	CHECK(PetscLogStageRegister(name, &stage));
	CHECK(PetscLogStagePush(stage));
}

static void work(PetscLogEvent event, double flops)
{
	BEGIN(event);
	CHECK(PetscLogFlops(flops));
	END(event);
}

static void nesting(void)
{
	PetscLogEvent outer = new_event("outer"), inner = new_event("inner");

	CHECK(PetscLogFlops(1));
	BEGIN(outer);
	work(inner, 2);
	work(outer, 4);
	CHECK(PetscLogEventDeactivatePush(inner));
	work(inner, 8);
	CHECK(PetscLogEventDeactivatePop(inner));
	push("coarse");
	CHECK(PetscLogFlops(16));
	work(outer, 32);
	work(inner, 64);
	CHECK(PetscLogStagePop());
	END(outer);
	CHECK(PetscLogEventDeactivate(inner));
	work(inner, 128);
	CHECK(PetscLogFlops(256));
}

/* Its event has the number that "outer" has. */
static void other(void)
{
	work(new_event("other"), 1000);
}

static void stray_end(void)
{
	PetscLogEvent event = new_event("lone");

	END(event);
	work(event, 1);
}

static void no_end(void)
{
	PetscLogEvent event = new_event("endless");

	BEGIN(event);
}

static void stray_pop(void)
{
	PetscLogEvent event = new_event("lost");

	CHECK(PetscLogStagePop());
	work(event, 1);
}

/* As programs do that read PETSc's figures themselves. */
static void own_logging(void)
{
	PetscLogEvent event = new_event("read");
	PetscEventPerfInfo info;
	PetscViewer viewer;
	PetscBool is_active;

	work(event, 1);
	CHECK(PetscLogIsActive(&is_active));
	if (!is_active)
		CHECK(PetscLogDefaultBegin());
	work(event, 2);
	CHECK(PetscViewerASCIIOpen(PETSC_COMM_WORLD, "view.txt", &viewer));
	CHECK(PetscLogView(viewer));
	CHECK(PetscViewerDestroy(&viewer));
	work(event, 4);
	CHECK(PetscLogEventGetPerfInfo(0, event, &info));
	printf("active %d, calls %d, flops %g\n", (int)is_active, info.count, info.flops);
}

/* Up to 3.19 these fail if there is no logger. */
static void no_logger(void)
{
#if PETSC_VERSION_LT(3, 20, 0)
	PetscLogEvent event = new_event("asked");
	PetscEventPerfInfo info;
	PetscLogDouble flops;

	work(event, 1);
	CHECK(PetscPushErrorHandler(PetscReturnErrorHandler, NULL));
	printf("%d", PetscLogEventGetPerfInfo(0, event, &info));
	printf(" %d", PetscLogEventGetFlops(event, &flops));
	printf(" %d\n", PetscLogView(PETSC_VIEWER_STDOUT_WORLD));
	CHECK(PetscPopErrorHandler());
	work(event, 1);
#endif
}

static void indented(void)
{
	PetscLogEvent outer = new_event("  level "), inner = new_event("    level");

	push(" setup");
	BEGIN(outer);
	work(inner, 1);
	END(outer);
	CHECK(PetscLogStagePop());
}

static void paused(void)
{
#if PETSC_VERSION_GE(3, 20, 0)
	PetscLogEvent outer = new_event("outer"), inner = new_event("inner");
	PetscLogEvent aside = new_event("aside");

	BEGIN(outer);
	CHECK(PetscLogFlops(1));
	push("coarse");
	BEGIN(inner);
	CHECK(PetscLogFlops(2));
	CHECK(PetscLogEventsPause());
	CHECK(PetscLogEventsPause());
	work(aside, 100);
	CHECK(PetscLogEventsResume());
	push("unseen");
	work(aside, 200);
	CHECK(PetscLogStagePop());
	CHECK(PetscLogFlops(400));
	CHECK(PetscLogEventsResume());
	CHECK(PetscLogFlops(4));
	END(inner);
	CHECK(PetscLogStagePop());
	CHECK(PetscLogFlops(8));
	END(outer);
#endif
}

typedef PetscErrorCode (*logger)(PetscLogEvent, int, PetscObject, PetscObject, PetscObject,
				 PetscObject);

static logger saved_begin;
static int tool_calls;

static PetscErrorCode tool(PetscLogEvent event, int thread, PetscObject a, PetscObject b,
			   PetscObject c, PetscObject d)
{
	tool_calls++;
	return saved_begin ? saved_begin(event, thread, a, b, c, d) : 0;
}

/* A tool that passes calls on to the logger before it, or four that take all handlers. */
static void tools(void)
{
	PetscLogEvent event = new_event("shared");

#if PETSC_VERSION_LT(3, 20, 0)
	logger saved_end = PetscLogPLE;

	saved_begin = PetscLogPLB;
	CHECK(PetscLogSet(tool, saved_end));
	work(event, 1);
	CHECK(PetscLogSet(saved_begin, saved_end));
	work(event, 1);
#else
	for (int i = 0; i < PETSC_LOG_HANDLER_MAX; i++) {
		CHECK(PetscLogLegacyCallbacksBegin(tool, NULL, NULL, NULL));
		work(event, 1);
	}
#endif
	printf("%d calls of the tool\n", tool_calls);
}

int main(int argc, char **argv)
{
#define CASE(name) {#name, name},
	const struct {
		const char *name;
		void (*run)(void);
	} cases[] = {CASE(nesting) CASE(other) CASE(stray_end) CASE(no_end) CASE(stray_pop) CASE(
		own_logging) CASE(tools) CASE(no_logger) CASE(indented) CASE(paused)};

	MPI_Init(&argc, &argv);
	for (int at = 1; at < argc && argv[at][0] != '-'; at++) {
		CHECK(PetscInitialize(&argc, &argv, NULL, NULL));
		for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
			if (strcmp(argv[at], cases[i].name) == 0)
				cases[i].run();
		if (PetscFinalize())
			return 1;
	}
	return MPI_Finalize();
}
