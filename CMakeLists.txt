cmake_minimum_required(VERSION 4.4)
project(lodeminer VERSION 0.1.0 DESCRIPTION "A CUDA miner for the command line" LANGUAGES CXX)

option(LODEMINER_CUDA "Compile the kernels for real cards; without it only the tests' pretend GPUs run them" ON)
option(LODEMINER_TESTS "Build the tests" ON)
option(LODEMINER_WERROR "Treat compiler warnings as errors" OFF)
set(LODEMINER_SANITIZE "" CACHE STRING "Sanitizers for the host code, such as address,undefined")

if(NOT LODEMINER_CUDA AND NOT LODEMINER_TESTS)
  message(FATAL_ERROR "Nothing would run the kernels: turn LODEMINER_CUDA or LODEMINER_TESTS on.")
endif()

include(cmake/compilers.cmake)
include(cmake/cards.cmake)
if(LODEMINER_CUDA)
  include(cmake/cuda.cmake)
endif()
include(cmake/stages.cmake)

find_package(Threads REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(CURL 7.87 REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

add_subdirectory(src/vocabulary)
add_subdirectory(sph)
add_subdirectory(cuda)
add_subdirectory(algos)

add_subdirectory(src/support)
add_subdirectory(src/pool)
add_subdirectory(src/demo)
add_subdirectory(src/monitor)
add_subdirectory(src/mining)
add_subdirectory(src/app)

# These hash little, and under a sanitizer take far longer to optimise than to run.
if(LODEMINER_SANITIZE AND NOT LODEMINER_SANITIZE MATCHES fuzzer)
  foreach(part support pool demo monitor mining options app)
    target_compile_options(lodeminer_${part} PRIVATE -O0)
  endforeach()
endif()

if(TARGET lodeminer)
  add_subdirectory(packaging)
endif()

if(LODEMINER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
