# SPDX-License-Identifier: MIT
# It adds prof before it has Fortran or MPI, and looks for MPI in Fortran alone.
cmake_minimum_required(VERSION 3.19)
project(user C)

add_subdirectory("${PROF}/lib/package/cmake" prof)
add_subdirectory("${PROF}/lib/package/cmake" again) # as when a dependency adds it too

enable_language(Fortran)
find_package(MPI REQUIRED COMPONENTS Fortran)

add_library(part SHARED ../programs/part.c)
target_link_libraries(part PRIVATE prof::core)

add_executable(host ../programs/host.c)
target_compile_definitions(host PRIVATE WITH_LIBRARY)
target_link_libraries(host PRIVATE part prof::prof)

add_executable(ranks ranks.f90)
target_link_libraries(ranks PRIVATE prof::prof MPI::MPI_Fortran)
