/* SPDX-License-Identifier: MIT */
/* prof run alone, for python -m prof. The whole command would need jansson. */
#include "cli/cli.h"

int main(int argc, char **argv)
{
	return cli_run.run(argc, argv);
}
