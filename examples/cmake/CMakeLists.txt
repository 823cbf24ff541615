# SPDX-License-Identifier: MIT
# A project that builds prof with itself, so that nothing has to be installed.
#
#   cmake -S examples/cmake -B out && cmake --build out && out/hook markers
cmake_minimum_required(VERSION 3.19)
project(example C)

# Your own project gives a GIT_REPOSITORY and a GIT_TAG, or a URL, in place of SOURCE_DIR.
include(FetchContent)
FetchContent_Declare(prof
	SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../.."
	SOURCE_SUBDIR lib/package/cmake)
FetchContent_MakeAvailable(prof)

add_executable(hook ../hook.c)
target_link_libraries(hook PRIVATE prof::prof)
