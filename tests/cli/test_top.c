/* SPDX-License-Identifier: MIT */
/* prof top, through a pipe and on a real terminal. */
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>

#include "live/live.h"
#include "report/terminal.h"

#define ENTER "\033[?1049h"
#define LEAVE "\033[?25h\033[?1049l"
#define HOME "\033[H"

/* The terminal's session has a leader that stands in for a shell, and reports each wait status. */
struct terminal {
	int master, slave, statuses;
	pid_t leader, top;
	struct termios original;
};

static void wait_as_a_crowd(void)
{
	static _Atomic int arrivals;
	int arrival = arrivals++;

	await_step(arrival);
	PROF_START(arrival == 2 ? "odd \033[31m\n\xff" : "queue");
	reach_step(arrival + 1);
	pause();
}

SCENARIO(job_with_a_crowd)
{
	for (int i = 0; i < 40; i++)
		PAIR(format("filler %d %s 漢字", i, repeated('x', 100)));
	AROUND("once hot", usleep(30000); PROF_FLOPS(1));
	for (int i = 0; i < 5; i++)
		start_thread(wait_as_a_crowd);
	await_step(5);
	map_progress()->ready = 1;
	for (;;)
		AROUND("tick", PROF_FLOPS(1000); usleep(500));
}

TEST(it_prints_once_and_plainly_when_not_on_a_terminal)
{
	const char *top;

	start_job(job_with_a_crowd);
	top = top_text();
	terminal_columns(top, "\n");
	assert_occurs(top, "Hottest events, with rates over the run's ", 1);
	assert_contains(line_with(top, " queue ("), "threads 1-2,4-5 ");
	assert_contains(line_with(top, " odd \\x1b[31m\\x0a\\xff ("), "thread 3 ");
	assert_true(strstr(top, "thread 3 ") < strstr(top, "threads 1-2"));
	assert_true(strstr(top, "once hot") < strstr(top, "filler"));
	assert_contains(top, " more\n");
}

static _Noreturn void become_top(const struct terminal *terminal, const char *variable)
{
	static const int signals[] = {SIGTTOU, SIGINT, SIGTSTP, SIGTERM};

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	setpgid(0, 0);
	signal(SIGTTOU, SIG_IGN);
	tcsetpgrp(terminal->slave, getpid());
	for (size_t i = 0; i < LENGTH(signals); i++)
		signal(signals[i], SIG_DFL);
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		dup2(terminal->slave, fd);
	unsetenv("NO_COLOR");
	setenv("TERM", "xterm", 1);
	putenv((char *)variable);
	execl(BUILD_DIR "/bin/prof", "prof", "top", "live", "--interval=0.02", (char *)NULL);
	_exit(127);
}

static _Noreturn void lead_session(const struct terminal *terminal, const char *variable, int out)
{
	int message;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	setsid();
	ioctl(terminal->slave, TIOCSCTTY, 0);
	message = fork();
	if (message == 0)
		become_top(terminal, variable);
	while (write(out, &message, sizeof message) > 0 && waitpid(-1, &message, WUNTRACED) > 0)
		continue;
	for (;;)
		pause();
}

static void await_input(int fd)
{
	assert_int_equal(poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 60000), 1);
}

static int next_message(const struct terminal *terminal)
{
	int message = 0;

	await_input(terminal->statuses);
	assert_int_equal(read(terminal->statuses, &message, sizeof message), sizeof message);
	return message;
}

static void release_terminal(void *pointer)
{
	struct terminal *terminal = pointer;

	if (terminal->leader > 0) {
		kill(terminal->leader, SIGKILL);
		waitpid(terminal->leader, NULL, 0);
	}
	close(terminal->master);
	close(terminal->slave);
	close(terminal->statuses);
	free(terminal);
}

static void resize(const struct terminal *terminal, unsigned short columns, unsigned short lines)
{
	struct winsize size = {.ws_col = columns, .ws_row = lines};

	assert_return_code(ioctl(terminal->master, TIOCSWINSZ, &size), errno);
}

static struct terminal *start_top(const char *variable)
{
	struct terminal *terminal = keep(calloc(1, sizeof *terminal), release_terminal);
	int ends[2];

	terminal->master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
	assert_return_code(unlockpt(terminal->master), errno);
	terminal->slave = open(ptsname(terminal->master), O_RDWR | O_NOCTTY | O_CLOEXEC);
	assert_return_code(tcgetattr(terminal->slave, &terminal->original), errno);
	resize(terminal, 80, 24);
	assert_return_code(pipe2(ends, O_CLOEXEC), errno);
	terminal->statuses = ends[0];
	terminal->leader = fork();
	if (terminal->leader == 0)
		lead_session(terminal, variable, ends[1]);
	close(ends[1]);
	terminal->top = next_message(terminal);
	assert_true(terminal->top > 0);
	return terminal;
}

/* What comes before the next such mark. */
static char *read_until(const struct terminal *terminal, const char *mark)
{
	const size_t room = 1 << 18, mark_length = strlen(mark);
	char *text = keep(calloc(room, 1), free);

	for (size_t length = 1; length < room; length++) {
		await_input(terminal->master);
		assert_int_equal(read(terminal->master, text + length - 1, 1), 1);
		if (length >= mark_length && strcmp(text + length - mark_length, mark) == 0) {
			text[length - mark_length] = '\0';
			return text;
		}
	}
	fail_with("what was awaited did not come after:\n%.4000s", text);
}

/* The next whole frame that holds the part. */
static char *frame_with(const struct terminal *terminal, const char *part)
{
	read_until(terminal, HOME);
	for (int i = 0; i < 500; i++) {
		char *frame = read_until(terminal, HOME);

		if (strstr(frame, part))
			return frame;
	}
	fail_with("no frame holds \"%s\"", part);
}

static char *without_codes(const char *frame)
{
	char *text = format("%s", frame), *end = text;

	for (const char *at = frame; *at; at++) {
		if (*at == '\033')
			at += 2 + strspn(at + 2, "0123456789");
		else if (*at != '\r')
			*end++ = *at;
	}
	*end = '\0';
	return text;
}

static void assert_fills(const char *frame, size_t columns, size_t lines)
{
	char *text = without_codes(frame);
	size_t widest = 0;

	assert_occurs(text, "\n", lines - 1);
	for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n"))
		if (terminal_columns(line, "") > widest)
			widest = terminal_columns(line, "");
	assert_in_range(widest, columns - 1, columns);
}

static void type(const struct terminal *terminal, char key)
{
	assert_int_equal(write(terminal->master, &key, 1), 1);
}

static tcflag_t modes_of(const struct terminal *terminal)
{
	struct termios now;

	assert_return_code(tcgetattr(terminal->slave, &now), errno);
	return now.c_lflag;
}

static void assert_taken(const struct terminal *terminal)
{
	read_until(terminal, ENTER);
	read_until(terminal, "Hottest");
	assert_int_equal(modes_of(terminal) & (ICANON | ECHO), 0);
}

/* Gives the wait status. */
static int assert_given_back(const struct terminal *terminal)
{
	read_until(terminal, LEAVE);
	assert_int_equal(modes_of(terminal), terminal->original.c_lflag);
	return next_message(terminal);
}

TEST(threads_that_wait_side_by_side_are_busy_once)
{
	start_job(job_with_a_crowd);
	usleep(200000);
	assert_in_range(strtol(line_with(strstr(top_text(), "Hottest"), "queue"), NULL, 10), 30,
			100);
}

TEST(the_view_fits_the_terminal_and_follows_its_size)
{
	struct terminal *terminal;

	start_job(job_with_a_crowd);
	terminal = start_top("NO_COLOR=");
	assert_fills(frame_with(terminal, "\033[1mHottest"), 80, 24);
	assert_contains(frame_with(terminal, "filler"), "...xxx");
	resize(terminal, 40, 12);
	assert_fills(frame_with(terminal, "flop/s  event"), 40, 12);
	resize(terminal, 1, 1);
	read_until(terminal, HOME "\033[K\033[1m.\033[m" HOME);
	resize(terminal, 200, 100);
	assert_occurs(frame_with(terminal, "x 漢字\r\n\033[J"), "filler", 40);
}

TEST(rates_are_those_since_the_last_refresh)
{
	struct job *job = start_job(job_with_a_crowd);
	struct terminal *terminal = start_top("NO_COLOR=1");
	const char *frame = frame_with(terminal, "over the last ");

	assert_lacks(frame, "\033[1m");
	assert_lacks(frame, "\033[m");
	assert_contains(line_with(without_codes(frame), "once hot"), "0.0%        0        0 ");
	end_job(job, SIGKILL);
	frame = frame_with(terminal, "Dead: process");
	assert_contains(frame, "over the run's ");
	assert_lacks(line_with(without_codes(frame), "once hot"), "        0 ");
	assert_return_code(unlink(only_file("live")), errno);
	assert_contains(frame_with(terminal, "can no longer be read"), "once hot");
}

TEST(every_way_out_gives_the_terminal_back)
{
	struct terminal *terminal;

	start_job(job_with_a_crowd);
	terminal = start_top("NO_COLOR=");
	assert_taken(terminal);
	type(terminal, 'x');
	type(terminal, 'q');
	assert_int_equal(assert_given_back(terminal), 0);

	terminal = start_top("NO_COLOR=");
	assert_taken(terminal);
	type(terminal, '\003');
	assert_int_equal(assert_given_back(terminal), W_EXITCODE(0, SIGINT));

	terminal = start_top("NO_COLOR=");
	REPEAT (2) {
		assert_taken(terminal);
		type(terminal, '\032');
		assert_int_equal(assert_given_back(terminal), W_STOPCODE(SIGTSTP));
		kill(terminal->top, SIGCONT);
	}
	assert_taken(terminal);
	kill(terminal->top, SIGTERM);
	assert_int_equal(assert_given_back(terminal), W_EXITCODE(0, SIGTERM));
}

TEST(a_dumb_terminal_gets_one_plain_copy)
{
	struct terminal *terminal;

	start_job(job_with_a_crowd);
	terminal = start_top("TERM=dumb");
	assert_lacks(read_until(terminal, " more\r\n"), "\033");
	assert_int_equal(next_message(terminal), 0);
}
