# SPDX-License-Identifier: MIT
# Tells prof's Makefile the project's compilers and MPI, through a file settings.mk.

# The command of a language's compiler. Of the project's flags it takes those that choose the
# machine: others, such as -ffast-math or -finstrument-functions, would break prof.
function(_prof_compiler result language)
	set(command "'${CMAKE_${language}_COMPILER}' ${CMAKE_${language}_COMPILER_ARG1}")
	foreach(option TARGET EXTERNAL_TOOLCHAIN)
		set(flag "${CMAKE_${language}_COMPILE_OPTIONS_${option}}")
		if(flag AND CMAKE_${language}_COMPILER_${option})
			string(APPEND command " ${flag}'${CMAKE_${language}_COMPILER_${option}}'")
		endif()
	endforeach()
	if(CMAKE_SYSROOT)
		string(APPEND command " --sysroot='${CMAKE_SYSROOT}'")
	endif()
	separate_arguments(flags UNIX_COMMAND "${CMAKE_${language}_FLAGS}")
	foreach(flag IN LISTS flags)
		if(flag MATCHES "^(-m(32|64|arch=|cpu=|tune=|abi=)|--(sysroot|target|gcc-toolchain)=)")
			string(APPEND command " '${flag}'")
		endif()
	endforeach()
	set(${result} "${command}" PARENT_SCOPE)
endfunction()

# The folder of the MPI that FindMPI has found for any language, or else that a compiler wraps.
# A compiler's own folders come last, as they may hold the system's MPI and not the project's.
function(_prof_mpi_flags result)
	set(found)
	get_property(plain GLOBAL PROPERTY PROF_IMPL_C_FOLDERS)
	set(implicit)
	foreach(language C CXX Fortran)
		list(APPEND found ${MPI_${language}_HEADER_DIR} ${MPI_${language}_F77_HEADER_DIR}
			${MPI_${language}_COMPILER_INCLUDE_DIRS} ${MPI_${language}_ADDITIONAL_INCLUDE_DIRS})
		list(APPEND implicit ${CMAKE_${language}_IMPLICIT_INCLUDE_DIRECTORIES})
	endforeach()
	# A wrapper for another language adds its MPI to the folders that C searches as well.
	list(REMOVE_ITEM implicit "" ${plain})
	set(${result} "" PARENT_SCOPE)
	foreach(folder IN LISTS found implicit plain)
		if(EXISTS "${folder}/mpi.h")
			set(${result} "-I'${folder}'" PARENT_SCOPE)
			return()
		endif()
	endforeach()
endfunction()

function(_prof_write_settings)
	get_property(work GLOBAL PROPERTY PROF_IMPL_WORK)
	get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
	set(fortran)
	if("Fortran" IN_LIST languages)
		_prof_compiler(fortran Fortran)
	endif()
	get_property(c GLOBAL PROPERTY PROF_IMPL_CC)
	_prof_mpi_flags(mpi)

	string(CONCAT settings
		"override CC := ${c}\n"
		"override CFLAGS := -O2 -g\n"
		"override MPICC := ${c} ${mpi}\n"
		"override FC := ${fortran}\n"
		"override FFLAGS := -O2 -g\n"
		"override AR := '${CMAKE_AR}'\n"
		".PHONY: archives\n"
		"archives: build/libprof.a build/libprof-core.a\n")

	# make does not notice a change of compiler.
	set(before)
	if(EXISTS "${work}/settings.mk")
		file(READ "${work}/settings.mk" before)
	endif()
	if(NOT settings STREQUAL before)
		file(REMOVE_RECURSE "${work}/build")
		file(WRITE "${work}/settings.mk" "${settings}")
	endif()
	file(MAKE_DIRECTORY "${work}/build/lib/fortran")
endfunction()
