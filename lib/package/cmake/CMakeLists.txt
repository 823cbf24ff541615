# SPDX-License-Identifier: MIT
# prof::prof and prof::core for add_subdirectory and FetchContent: see prof-cmake(7).
# prof's own Makefile builds the archives, so this knows no source file and no module.

cmake_minimum_required(VERSION 3.19...3.31)
project(prof LANGUAGES C)

if(TARGET prof::prof)
	return()
endif()

find_program(PROF_IMPL_MAKE NAMES gmake make NO_CMAKE_FIND_ROOT_PATH)
mark_as_advanced(PROF_IMPL_MAKE)
if(NOT PROF_IMPL_MAKE)
	message(FATAL_ERROR "prof is built by GNU make, which was not found")
endif()

get_filename_component(source "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(source "${source}/../../.." ABSOLUTE)
set(work "${CMAKE_CURRENT_BINARY_DIR}/make")

# make cannot take a path with a space, so it runs among links and sees only relative ones.
file(MAKE_DIRECTORY "${work}")
foreach(name Makefile examples include lib)
	file(CREATE_LINK "${source}/${name}" "${work}/${name}" SYMBOLIC)
endforeach()

# $(MAKE) shares the jobs of the make that runs it.
if(CMAKE_GENERATOR MATCHES "Makefiles")
	set(make "$(MAKE)")
else()
	cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
	set(make "${PROF_IMPL_MAKE}" -j${cores})
endif()

add_custom_target(prof-archives
	COMMAND ${make} -s -f settings.mk -f Makefile BUILD=build MPI_INCLUDES= archives
	BYPRODUCTS "${work}/build/libprof.a" "${work}/build/libprof-core.a"
	WORKING_DIRECTORY "${work}"
	COMMENT "Building prof"
	VERBATIM)

file(STRINGS "${source}/Makefile" system_libs REGEX "^SYSTEM_LIBS :=")
string(REGEX MATCHALL "-l[^ ]+" system_libs "${system_libs}")

# Ninja does not see that prof.mod has changed, so its sources' hash is part of Fortran's commands.
set(module_id)
foreach(name prof.f90 add-kinds)
	file(SHA1 "${source}/lib/fortran/${name}" hash)
	string(SHA1 module_id "${module_id}${hash}")
	set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}/lib/fortran/${name}")
endforeach()

function(_prof_import_built target archive)
	add_library(${target} STATIC IMPORTED GLOBAL)
	add_dependencies(${target} prof-archives)
	set_target_properties(${target} PROPERTIES
		IMPORTED_LOCATION "${work}/build/${archive}"
		INTERFACE_INCLUDE_DIRECTORIES "${source}/include;${work}/build/lib/fortran"
		INTERFACE_COMPILE_DEFINITIONS "$<$<COMPILE_LANGUAGE:Fortran>:PROF_IMPL_MODULE=${module_id}>"
		INTERFACE_LINK_LIBRARIES "${system_libs}")
endfunction()

_prof_import_built(prof::prof libprof.a)
_prof_import_built(prof::core libprof-core.a)

include("${CMAKE_CURRENT_LIST_DIR}/settings.cmake")
set_property(GLOBAL PROPERTY PROF_IMPL_WORK "${work}")

# Here, as the folders above know little of C unless the project enables it too.
_prof_compiler(c C)
set_property(GLOBAL PROPERTY PROF_IMPL_CC "${c}")
set_property(GLOBAL PROPERTY PROF_IMPL_C_FOLDERS "${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES}")

# Last of all, as the project may find MPI or enable Fortran after it has added prof.
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _prof_write_settings)
