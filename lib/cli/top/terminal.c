/* SPDX-License-Identifier: MIT */
#include "cli/top/terminal.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/guard.h"

/* The alternate screen, with no cursor and no wrapping. */
static const char enter_codes[] = "\033[?1049h\033[?25l\033[?7l";
static const char leave_codes[] = "\033[m\033[?7h\033[?25h\033[?1049l";

static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT, SIGWINCH};
#define SIGNAL_COUNT (sizeof signals / sizeof *signals)

static struct termios original;
static volatile sig_atomic_t has_keys, is_taken, needs_redraw;

void cli_terminal_size(size_t *columns, size_t *lines)
{
	struct winsize size = {0};

	(void)ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	*columns = size.ws_col ? size.ws_col : 80;
	*lines = size.ws_row ? size.ws_row : 24;
}

static void send_codes(const char *codes)
{
	while (write(STDOUT_FILENO, codes, strlen(codes)) < 0 && errno == EINTR)
		continue;
}

/* This and leave() run in signal handlers too. */
static void enter(void)
{
	/* In the background, this stops the process until the shell has done with the modes. */
	(void)tcdrain(STDIN_FILENO);
	has_keys = tcgetattr(STDIN_FILENO, &original) == 0;
	if (has_keys) {
		struct termios by_key = original;

		by_key.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
		by_key.c_cc[VMIN] = 1;
		by_key.c_cc[VTIME] = 0;
		(void)tcsetattr(STDIN_FILENO, TCSANOW, &by_key);
	}
	send_codes(enter_codes);
	is_taken = true;
}

static void leave(void)
{
	if (!is_taken)
		return;
	is_taken = false;
	if (has_keys)
		(void)tcsetattr(STDIN_FILENO, TCSANOW, &original);
	send_codes(leave_codes);
}

static sigset_t our_signals(void)
{
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < SIGNAL_COUNT; i++)
		sigaddset(&set, signals[i]);
	return set;
}

/* Returns only from a stop, once the process is continued. */
static void take_default_action(int number)
{
	struct sigaction ours;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, number);
	sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	(void)raise(number);
	sigaction(number, &ours, NULL);
}

/* The handler does the work itself, so that Ctrl-C does not wait for a slow folder. */
static void on_signal(int number)
{
	PROFI_KEEP_ERRNO();
	bool was_taken = is_taken;

	if (number != SIGWINCH && number != SIGCONT) {
		leave();
		take_default_action(number);
		if (was_taken)
			enter();
	}
	needs_redraw = true;
}

static void without_signals(void (*change)(void))
{
	sigset_t ours = our_signals(), before;

	sigprocmask(SIG_BLOCK, &ours, &before);
	change();
	sigprocmask(SIG_SETMASK, &before, NULL);
}

void cli_terminal_take(void)
{
	struct sigaction action = {
		.sa_handler = on_signal, .sa_mask = our_signals(), .sa_flags = SA_RESTART};

	for (size_t i = 0; i < SIGNAL_COUNT; i++) {
		struct sigaction inherited;

		if (sigaction(signals[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
			sigaction(signals[i], &action, NULL);
	}
	without_signals(enter);
}

void cli_terminal_give_back(void)
{
	without_signals(leave);
}

static bool asks_to_quit(void)
{
	char key = 0;

	return read(STDIN_FILENO, &key, 1) <= 0 || key == 'q' || key == 'Q';
}

/* Our signals come in only during the poll, so that none slips in between the test and it. */
static enum cli_wakening wait_with_mask(uint64_t deadline_ns, const sigset_t *mask)
{
	for (;;) {
		uint64_t left_ns = profi_since(deadline_ns, profi_monotonic_ns());
		struct timespec left = {(time_t)(left_ns / 1000000000),
					(long)(left_ns % 1000000000)};
		struct pollfd keys = {.fd = has_keys ? STDIN_FILENO : -1, .events = POLLIN};
		int ready;

		if (needs_redraw) {
			needs_redraw = false;
			return CLI_REDRAW;
		}
		ready = ppoll(&keys, 1, &left, mask);
		if (ready == 0)
			return CLI_TIME_IS_UP;
		if (ready > 0 ? asks_to_quit() : errno != EINTR)
			return CLI_QUIT;
	}
}

enum cli_wakening cli_terminal_wait(uint64_t deadline_ns)
{
	sigset_t ours = our_signals(), before;
	enum cli_wakening why;

	sigprocmask(SIG_BLOCK, &ours, &before);
	why = wait_with_mask(deadline_ns, &before);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return why;
}
