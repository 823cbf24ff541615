/* SPDX-License-Identifier: MIT */
/* Each parameter in the list of calls has one type, so a line need only give the names. */
#ifndef PROFI_MPI_PARAMETERS_H
#define PROFI_MPI_PARAMETERS_H

/* clang-format off */
#define TYPE_argc int *
#define TYPE_arguments char **
#define TYPE_argv char ***
#define TYPE_code int
#define TYPE_codes int *
#define TYPE_color int
#define TYPE_comm MPI_Comm
#define TYPE_comm_function MPI_Comm_errhandler_function *
#define TYPE_commands char **
#define TYPE_compare const void *
#define TYPE_count COUNT
#define TYPE_degree int
#define TYPE_degrees const int *
#define TYPE_descriptor int
#define TYPE_dest int
#define TYPE_dims const int *
#define TYPE_displacement MPI_Aint
#define TYPE_done int *
#define TYPE_edges const int *
#define TYPE_file MPI_File
#define TYPE_file_function MPI_File_errhandler_function *
#define TYPE_flag int *
#define TYPE_group MPI_Group
#define TYPE_handle MPI_Request
#define TYPE_handler MPI_Errhandler
#define TYPE_handles const MPI_Request *
#define TYPE_high int
#define TYPE_index int *
#define TYPE_indices int *
#define TYPE_info MPI_Info
#define TYPE_infos const MPI_Info *
#define TYPE_key int
#define TYPE_leader int
#define TYPE_lock_type int
#define TYPE_low int
#define TYPE_message MPI_Message *
#define TYPE_mode int
#define TYPE_n int
#define TYPE_new_comm MPI_Comm *
#define TYPE_new_count COUNT *
#define TYPE_new_file MPI_File *
#define TYPE_new_handler MPI_Errhandler *
#define TYPE_new_offset MPI_Offset *
#define TYPE_new_port char *
#define TYPE_new_session MPI_Session *
#define TYPE_new_win MPI_Win *
#define TYPE_offset MPI_Offset
#define TYPE_old_comm MPI_Comm *
#define TYPE_op MPI_Op
#define TYPE_part MPI_Count
#define TYPE_partitions PROFI_MPI_PARTITIONS
#define TYPE_peer_comm MPI_Comm
#define TYPE_periods const int *
#define TYPE_port const char *
#define TYPE_provided int *
#define TYPE_raddresses const MPI_Aint *
#define TYPE_rbuf void *
#define TYPE_rcount COUNT
#define TYPE_rcounts const COUNT *
#define TYPE_remote_group MPI_Group
#define TYPE_remote_leader int
#define TYPE_reorder int
#define TYPE_request MPI_Request *
#define TYPE_requests MPI_Request *
#define TYPE_required int
#define TYPE_roffsets const OFFSET *
#define TYPE_root int
#define TYPE_rtag int
#define TYPE_rtype MPI_Datatype
#define TYPE_rtypes const MPI_Datatype *
#define TYPE_saddresses const MPI_Aint *
#define TYPE_sbuf const void *
#define TYPE_scount COUNT
#define TYPE_scounts const COUNT *
#define TYPE_session MPI_Session
#define TYPE_session_function MPI_Session_errhandler_function *
#define TYPE_size MPI_Aint
#define TYPE_sizes const int *
#define TYPE_soffsets const OFFSET *
#define TYPE_source int
#define TYPE_source_weights const int *
#define TYPE_sources const int *
#define TYPE_status MPI_Status *
#define TYPE_statuses MPI_Status *
#define TYPE_stype MPI_Datatype
#define TYPE_stypes const MPI_Datatype *
#define TYPE_tag int
#define TYPE_target int
#define TYPE_tcount COUNT
#define TYPE_text const char *
#define TYPE_ttype MPI_Datatype
#define TYPE_type MPI_Datatype
#define TYPE_unit OFFSET
#define TYPE_weights const int *
#define TYPE_win MPI_Win
#define TYPE_win_function MPI_Win_errhandler_function *

/* DECLARE(sbuf, tag) is "const void * sbuf, int tag". */
#define DECLARE_1(name) TYPE_##name name
#define DECLARE_2(name, ...) DECLARE_1(name), DECLARE_1(__VA_ARGS__)
#define DECLARE_3(name, ...) DECLARE_1(name), DECLARE_2(__VA_ARGS__)
#define DECLARE_4(name, ...) DECLARE_1(name), DECLARE_3(__VA_ARGS__)
#define DECLARE_5(name, ...) DECLARE_1(name), DECLARE_4(__VA_ARGS__)
#define DECLARE_6(name, ...) DECLARE_1(name), DECLARE_5(__VA_ARGS__)
#define DECLARE_7(name, ...) DECLARE_1(name), DECLARE_6(__VA_ARGS__)
#define DECLARE_8(name, ...) DECLARE_1(name), DECLARE_7(__VA_ARGS__)
#define DECLARE_9(name, ...) DECLARE_1(name), DECLARE_8(__VA_ARGS__)
#define DECLARE_10(name, ...) DECLARE_1(name), DECLARE_9(__VA_ARGS__)
#define DECLARE_11(name, ...) DECLARE_1(name), DECLARE_10(__VA_ARGS__)
#define DECLARE_12(name, ...) DECLARE_1(name), DECLARE_11(__VA_ARGS__)
#define DECLARE_13(name, ...) DECLARE_1(name), DECLARE_12(__VA_ARGS__)
#define FOURTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, chosen, ...) chosen
#define DECLARE(...) \
	FOURTEENTH(__VA_ARGS__, DECLARE_13, DECLARE_12, DECLARE_11, DECLARE_10, DECLARE_9, DECLARE_8, \
		   DECLARE_7, DECLARE_6, DECLARE_5, DECLARE_4, DECLARE_3, DECLARE_2, DECLARE_1, ) \
	(__VA_ARGS__)

#define UNWRAP(...) __VA_ARGS__
/* clang-format on */

#endif
