// SPDX-License-Identifier: MIT
// An event's time in MPI as waiting and transfer, and the rates at which it moved data.
import { amountOf, asTime } from "./figures.js";
import { over, sumOf } from "./profile.js";

/** @typedef {import("./profile.js").Row} Row */

const MPI_BYTE_KEYS =
	"bytes_sent bytes_received collective_bytes rma_bytes io_bytes_read io_bytes_written".split(" ");

/** The calls that only begin a transfer, and those that only end one. */
const HALF_TRANSFERS = [
	/^MPI_(I(?!n|m?probe|s_)|Start|R?(put|get|accumulate|get_accumulate)(_c)?$|Fetch_and_op|Compare_and_swap|File_i|File_.*_begin)/i,
	/^MPI_(Wait|Test(?!_)|Request_get_status|Win_(fence|flush|unlock|complete)|File_.*_end)/,
];

/** How far the bytes sent and received may differ, where both halves are of the same transfers. */
const MOST_UNMATCHED = 0.1;

/**
 * The events that begin transfers which they do not end, or the reverse. Their data moves at
 * other times.
 * @param {Row[]} tree
 * @returns {(row: Row) => boolean}
 */
function halfTransfers(tree) {
	const keyOf = (/** @type {Row} */ row) => JSON.stringify([row.stage, row.name]);
	const held = tree.map(() => 0);
	/** @type {Map<string, number>} */
	const halves = new Map();

	for (let i = tree.length - 1; i >= 0; i--) {
		const path = tree[i];

		HALF_TRANSFERS.forEach((half, bit) => (held[i] |= Number(half.test(path.name)) << bit));
		if (!held[i]) continue;
		if (path.parent !== null) held[path.parent] |= held[i];
		halves.set(keyOf(path), (halves.get(keyOf(path)) ?? 0) | held[i]);
	}
	return (row) => {
		const { bytes_sent: sent, bytes_received: received } = row;
		const bits = halves.get(keyOf(row));

		if (bits !== 0b11) return Boolean(bits);
		return Math.abs(sent - received) > MOST_UNMATCHED * Math.max(sent, received);
	};
}

/**
 * Null without an estimate of the waiting.
 * @param {Row} row
 */
function transferTimeOf({ mpi_time_s, mpi_wait_s }) {
	return mpi_wait_s === undefined ? null : Math.max(0, mpi_time_s - mpi_wait_s);
}

/**
 * @param {import("./profile.js").Profile} profile
 * @returns {import("./table.js").Column<Row>[]}
 */
export function transferColumns({ tree }) {
	const isHalf = halfTransfers(tree);

	/** @param {Row} row */
	function mpiRateOf(row) {
		const bytes = sumOf(MPI_BYTE_KEYS, (key) => row[key]);

		return bytes && !isHalf(row) ? over(bytes, transferTimeOf(row)) : null;
	}

	return [
		{
			title: "Waiting",
			help: "An estimate of the time in MPI that went on waiting for another rank, summed over ranks",
			value: (row) => row.mpi_wait_s ?? null,
			format: asTime,
		},
		{
			title: "Transfer",
			help: "The time in MPI less the waiting, summed over ranks",
			value: transferTimeOf,
			format: asTime,
		},
		{
			title: "MPI rate",
			help: "The bytes into and out of a rank over its transfer time. None where non-blocking calls only begin or only end",
			value: mpiRateOf,
			format: amountOf("B/s"),
		},
		{
			title: "Copy rate",
			help: "The bytes of a device's transfers over the device time that moved them",
			value: (row) => over(row.device_bytes, row.device_transfer_s),
			format: amountOf("B/s"),
		},
	];
}
