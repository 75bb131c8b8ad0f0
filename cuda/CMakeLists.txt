file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
list(PREPEND sources ${plain_kernel_sources})

# The tests compile the same sources for pretend GPUs.
set(LODEMINER_CUDA_SOURCES ${sources} PARENT_SCOPE)

if(LODEMINER_CUDA)
  add_library(lodeminer_cuda STATIC ${sources})
  target_include_directories(lodeminer_cuda PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(lodeminer_cuda PUBLIC lodeminer_vocabulary CUDA::cudart_static)
  tell_architectures(${CMAKE_CURRENT_SOURCE_DIR}/inventory.cpp "${LODEMINER_MACHINE_CODE}" "${LODEMINER_PTX}")
endif()
