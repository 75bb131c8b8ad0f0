# Language levels, warnings, sanitizers and GPU architectures.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${LODEMINER_WERROR})

# g++ 12 reports overlapping copies in std::string that cannot happen (GCC bug 105329), hence -Wno-restrict.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wno-sign-conversion>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>")

if(LODEMINER_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${LODEMINER_SANITIZE};-fno-sanitize-recover=all;-O1;-g1>")
  add_link_options(-fsanitize=${LODEMINER_SANITIZE})
endif()

if(LODEMINER_CUDA)
  include(${CMAKE_CURRENT_LIST_DIR}/cards.cmake)
  if(DEFINED CMAKE_CUDA_ARCHITECTURES OR DEFINED ENV{CUDAARCHS})
    enable_language(CUDA)
  else()
    # Not cached, so that configuring again notices another card.
    set(CMAKE_CUDA_ARCHITECTURES 90)
    enable_language(CUDA)
    use_architectures_at_hand()
  endif()
  find_package(CUDAToolkit 12.0 REQUIRED)
  # For scripts/lint. nvcc's path does not tell where the toolkit is, since it may be a link or a wrapper.
  set(LODEMINER_TOOLKIT ${CUDAToolkit_LIBRARY_ROOT} CACHE INTERNAL "")
  # CMake 3.25.1 does not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>")
endif()
