# SPDX-License-Identifier: MIT
cmake_minimum_required(VERSION 3.10)
project(user C)

find_package(prof ${WANTED} REQUIRED)
find_package(prof REQUIRED) # as when a dependency looks for it too
message(STATUS "prof is ${prof_VERSION}")

add_library(part SHARED part.c)
target_link_libraries(part PRIVATE prof::core)

add_executable(host host.c)
target_compile_definitions(host PRIVATE WITH_LIBRARY)
target_link_libraries(host PRIVATE part prof::prof)
