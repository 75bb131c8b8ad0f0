cmake_minimum_required(VERSION 3.25)
project(lodeminer VERSION 0.1.0 DESCRIPTION "A CUDA miner for the command line" LANGUAGES CXX)

option(LODEMINER_CUDA "Compile the kernels for real cards; without it only the tests' pretend GPUs run them" ON)
option(LODEMINER_TESTS "Build the tests" ON)
option(LODEMINER_WERROR "Treat compiler warnings as errors" OFF)
set(LODEMINER_SANITIZE "" CACHE STRING "Sanitizers for the host code, such as address,undefined")

include(cmake/compilers.cmake)

find_package(Threads REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(CURL 7.87 REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

add_subdirectory(include)
add_subdirectory(sph)
add_subdirectory(cuda)
add_subdirectory(algos)

add_subdirectory(src/support)
add_subdirectory(src/pool)
add_subdirectory(src/demo)
add_subdirectory(src/monitor)
add_subdirectory(src/mining)
add_subdirectory(src/app)

if(TARGET lodeminer)
  add_subdirectory(packaging)
endif()

if(LODEMINER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
