# nvcc refuses a host compiler that is newer than itself, so the kernels may need another than the host code.
# As a script (cmake -P), this fails if there is none.

function(nvcc_accepts verdict compiler)
  execute_process(COMMAND ${nvcc} --compiler-bindir ${compiler} -std=c++20 -x cu --preprocess /dev/null
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE complaints)
  # Of a compiler that is too old for C++20, nvcc only warns.
  if(NOT status EQUAL 0 OR complaints MATCHES "c\\+\\+20")
    set(${verdict} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets CMAKE_CUDA_HOST_COMPILER, unless the user has named one in any of the ways that CMake and nvcc offer.
function(choose_cuda_host_compiler)
  set(flags "${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS} $ENV{NVCC_PREPEND_FLAGS} $ENV{NVCC_APPEND_FLAGS}")
  if(CMAKE_CUDA_HOST_COMPILER OR DEFINED ENV{CUDAHOSTCXX} OR flags MATCHES "-ccbin|--compiler-bindir")
    return()
  endif()
  if(DEFINED ENV{NVCC_CCBIN})
    set(CMAKE_CUDA_HOST_COMPILER $ENV{NVCC_CCBIN} CACHE FILEPATH "nvcc's host compiler")
    return()
  endif()

  find_program(nvcc NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin NO_CACHE REQUIRED)
  set(names ${CMAKE_CXX_COMPILER} $ENV{CXX} g++)
  foreach(version RANGE 20 11 -1)
    list(APPEND names g++-${version})
  endforeach()
  find_program(CMAKE_CUDA_HOST_COMPILER NAMES ${names} VALIDATOR nvcc_accepts DOC "nvcc's host compiler")
  if(NOT CMAKE_CUDA_HOST_COMPILER)
    message(FATAL_ERROR " nvcc accepts none of the compilers here: run scripts/setup run, which installs an older g++,"
                        " or name one in CUDAHOSTCXX.")
  endif()
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  choose_cuda_host_compiler()
endif()
