# Sets nvcc up: its host compiler, its language level and the cards that it builds for.

include(${CMAKE_CURRENT_LIST_DIR}/cuda_host_compiler.cmake)

choose_cuda_host_compiler()
if(DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "CUDA architectures")
endif()
set(named_architectures ${CMAKE_CUDA_ARCHITECTURES})
# Keeps CMake from caching a default, so that configuring again notices another card.
set(CMAKE_CUDA_ARCHITECTURES ${oldest_architecture})
enable_language(CUDA)
find_package(CUDAToolkit 12.0 REQUIRED)
# For scripts/lint. nvcc's path does not tell where the toolkit is, since it may be a link or a wrapper.
set(LODEMINER_TOOLKIT ${CUDAToolkit_LIBRARY_ROOT} CACHE INTERNAL "")

# nvcc's host compiler may be older than the one that links, whose libstdc++ must be the one found.
set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES "")
set(CMAKE_CUDA_RUNTIME_LIBRARY None)

set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>")

if(named_architectures)
  set(CMAKE_CUDA_ARCHITECTURES ${named_architectures})
  read_architectures()
else()
  choose_architectures()
endif()
