set(sources
  gpu.cpp
  inventory.cpp
  runtime.cpp

  chain/chain_search.cu
  chain/kernel_kinds.cpp
  chain/lyra2_kernel.cu
  chain/plan.cpp
  chain/seal.cu
  chain/groups/aes.cu
  chain/groups/arithmetic.cu
  chain/groups/groestl.cu
  chain/groups/streebog.cu
  chain/groups/whirlpool.cu
  chain/groups/wide.cu

  searches/groestl.cu
  searches/keccak.cu
  searches/searches.cpp
  searches/sha256.cu
  searches/skein.cu
  searches/whirlpoolx.cu
)

# The tests compile the same sources for pretend GPUs.
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(LODEMINER_CUDA_SOURCES ${sources} PARENT_SCOPE)

if(LODEMINER_CUDA)
  add_library(lodeminer_cuda STATIC ${sources})
  target_include_directories(lodeminer_cuda PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(lodeminer_cuda PUBLIC lodeminer_vocabulary CUDA::cudart_static)
  tell_architectures(inventory.cpp "${LODEMINER_MACHINE_CODE}" "${LODEMINER_PTX}")
endif()
