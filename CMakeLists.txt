# For an app's add_subdirectory() or FetchContent. It gives clstat::clstat and clstat::static, as the installed package
# does. SCons builds everything else.
cmake_minimum_required(VERSION 3.16)
project(clstat CXX)

option(CLSTAT_OPENCL_LOADER "Open the driver at run time, and do not link libOpenCL" ${ANDROID})
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)
find_path(clstat_CLHPP_INCLUDE_DIR NAMES CL/opencl.hpp CL/cl2.hpp DOC "The folder that holds OpenCL's CL folder")
if(NOT clstat_CLHPP_INCLUDE_DIR)
  message(FATAL_ERROR
    "CL/opencl.hpp was not found. Install OpenCL-CLHPP (opencl-clhpp-headers), or set clstat_CLHPP_INCLUDE_DIR.")
endif()

set(python "${Python3_EXECUTABLE}" -B)
set(scripts "${PROJECT_SOURCE_DIR}/scripts")
set(options_for_headers --copy-headers "${PROJECT_BINARY_DIR}/include/clstat")
foreach(list version soname_number flags sources sources_for_size loader_sources kernel_sources generated_sources headers)
  execute_process(COMMAND ${python} "${scripts}/library_files.py" ${list} ${options_for_${list}}
    OUTPUT_VARIABLE ${list} RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "scripts/library_files.py could not list the ${list}.")
  endif()
endforeach()
list(TRANSFORM generated_sources PREPEND "${PROJECT_BINARY_DIR}/generated/")
list(TRANSFORM headers PREPEND "${PROJECT_SOURCE_DIR}/")
# The lists are made again when a file comes or goes, and the copies when a header changes.
file(GLOB_RECURSE watched CONFIGURE_DEPENDS arm_compute/*.h src/*.cpp src/*.cl src/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers} "${scripts}/library_files.py")

add_custom_command(OUTPUT ${generated_sources}
  COMMAND ${python} "${scripts}/embed_kernels.py" "${PROJECT_SOURCE_DIR}/src/core/CL/cl_kernels" generated
  DEPENDS scripts/embed_kernels.py ${kernel_sources} COMMENT "Embedding the kernels" VERBATIM)

add_library(clstat_objects OBJECT EXCLUDE_FROM_ALL ${sources} ${generated_sources})
set_source_files_properties(${sources_for_size} PROPERTIES COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-Os>")
add_library(clstat_opencl STATIC EXCLUDE_FROM_ALL ${loader_sources})
foreach(target clstat_objects clstat_opencl)
  target_compile_features(${target} PRIVATE cxx_std_17)
  # The library throws, whatever the app does.
  target_compile_options(${target} PRIVATE ${flags} -fexceptions -frtti -fno-fast-math -fvisibility=default)
  target_include_directories(${target} BEFORE PRIVATE "${PROJECT_SOURCE_DIR}")
  target_include_directories(${target} SYSTEM PRIVATE "${clstat_CLHPP_INCLUDE_DIR}")
  # Objects for link-time optimisation would have no symbols to rename.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF)
endforeach()

if(CLSTAT_OPENCL_LOADER)
  set(opencl clstat_opencl ${CMAKE_DL_LIBS})
else()
  find_package(OpenCL REQUIRED)
  set(opencl OpenCL::OpenCL)
endif()

add_library(clstat_shared SHARED EXCLUDE_FROM_ALL $<TARGET_OBJECTS:clstat_objects>)
add_library(clstat_static STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:clstat_objects>)
set_target_properties(clstat_shared clstat_static PROPERTIES OUTPUT_NAME clstat)
set_target_properties(clstat_shared PROPERTIES VERSION ${soname_number}.${version} SOVERSION ${soname_number})
target_link_libraries(clstat_shared PRIVATE ${opencl} Threads::Threads)

set(symbols ${python} "${scripts}/library_symbols.py" --nm "${CMAKE_NM}" --objcopy "${CMAKE_OBJCOPY}")
set(exports "${PROJECT_BINARY_DIR}/exports.map")
add_custom_command(TARGET clstat_shared PRE_LINK
  COMMAND ${symbols} exports "${exports}" ${headers} "$<TARGET_OBJECTS:clstat_objects>" COMMAND_EXPAND_LISTS VERBATIM)
target_link_options(clstat_shared PRIVATE LINKER:--gc-sections "LINKER:--version-script=${exports}")
if(NOT CMAKE_CXX_FLAGS MATCHES -flto)
  add_custom_command(TARGET clstat_static POST_BUILD COMMAND ${symbols} isolate "$<TARGET_FILE:clstat_static>" VERBATIM)
endif()

include(packaging/clstat-usage.cmake)
clstat_set_usage(clstat_shared clstat_static "${PROJECT_BINARY_DIR}/include" "${opencl}")
add_library(clstat::clstat ALIAS clstat_shared)
add_library(clstat::static ALIAS clstat_static)
