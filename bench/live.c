/* SPDX-License-Identifier: MIT */
/*
 * What PROF_LIVE adds to a START and STOP.
 *
 *     live FOLDER
 *
 * The setting is fixed when prof starts, so two processes take turns on one CPU, and each times
 * its pairs against its own floor.
 */
#include <prof.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"
#include "measure.h"

enum {
	ROUNDS = 401,
	PAIRS = 20 * PAIRS_STEP,
};

static const struct {
	const char *name;
	void (*run)(uint64_t pairs);
} cases[] = {
	{"one event", one_event},
	{"depth 8", depth_eight},
	{"1,000 sites", thousand_sites},
	{"with PROF_FLOPS", with_flops},
};

struct turn {
	double cost_ns;
	double floor_ns;
};

static double time_ns(void (*run)(uint64_t pairs))
{
	double start = now_ns();

	run(PAIRS);
	return (now_ns() - start) / PAIRS;
}

/* prof falls back to ordinary memory where it cannot map, and then there is nothing to compare. */
static bool maps_a_live_file(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[4096];
	bool found = false;

	if (!maps)
		give_up("cannot read /proc/self/maps");
	while (!found && fgets(line, sizeof line, maps))
		found = strstr(line, " rw-s ") && strstr(line, ".live");
	(void)fclose(maps);
	return found;
}

/* Times each case that it is asked for, until the socket closes. */
static void serve(int socket, const char *folder)
{
	size_t which;

	prof_set("output", "none");
	if (folder)
		prof_set("live", folder);
	one_event(PAIRS);
	if (maps_a_live_file() != (folder != NULL))
		give_up(folder ? "there is no live file" : "PROF_LIVE must not be set");
	while (recv(socket, &which, sizeof which, 0) == sizeof which) {
		struct turn turn;
		double before;

		cases[which].run(PAIRS_STEP); /* the other process has had the caches */
		before = time_ns(read_counter_twice);
		turn.cost_ns = time_ns(cases[which].run);
		turn.floor_ns = (before + time_ns(read_counter_twice)) / 2;
		(void)send(socket, &turn, sizeof turn, MSG_NOSIGNAL);
	}
}

static int start_player(const char *folder)
{
	int ends[2];
	pid_t pid = socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) ? -1 : fork();

	if (pid < 0)
		give_up("cannot start a process");
	if (pid == 0) {
		close(ends[0]);
		serve(ends[1], folder);
		_exit(0);
	}
	close(ends[1]);
	return ends[0];
}

static struct turn take_turn(int player, size_t which)
{
	struct turn turn;

	if (send(player, &which, sizeof which, MSG_NOSIGNAL) != sizeof which ||
	    recv(player, &turn, sizeof turn, 0) != sizeof turn)
		give_up("a process has ended early");
	return turn;
}

static void compare(int plain, int live, size_t which)
{
	double plain_ns[ROUNDS], live_ns[ROUNDS], ratios[ROUNDS];
	struct spread ratio;

	for (int i = 0; i < ROUNDS; i++) {
		struct turn without = take_turn(plain, which), with = take_turn(live, which);

		plain_ns[i] = without.cost_ns;
		live_ns[i] = with.cost_ns;
		ratios[i] = (with.cost_ns / with.floor_ns) / (without.cost_ns / without.floor_ns);
	}
	ratio = spread_of(ratios, ROUNDS);
	printf("%-22s %8.1f %8.1f %7.2f   %.2f-%.2f\n", cases[which].name,
	       spread_of(live_ns, ROUNDS).median, spread_of(plain_ns, ROUNDS).median, ratio.median,
	       ratio.low, ratio.high);
}

static void stay_on_this_cpu(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET((size_t)sched_getcpu(), &cpus);
	(void)sched_setaffinity(0, sizeof cpus, &cpus);
}

int main(int argc, char **argv)
{
	int plain, live;

	if (argc != 2)
		give_up("usage: live FOLDER");
	stay_on_this_cpu();
	plain = start_player(NULL);
	live = start_player(argv[1]);
	printf("%-22s %8s %8s %7s   %s\n", "Pair with PROF_LIVE", "ns", "without", "ratio",
	       "quartiles (target 1.05)");
	for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
		compare(plain, live, i);
	close(live);
	close(plain);
	while (wait(NULL) > 0)
		continue;
	return 0;
}
