file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(lodeminer_algos STATIC ${sources})
target_include_directories(lodeminer_algos PUBLIC ${LODEMINER_GENERATED})
target_link_libraries(lodeminer_algos PUBLIC lodeminer_vocabulary lodeminer_sph)

# The entry points name kernels. A program gets those for real cards unless it has the property PRETEND_GPUS.
set(gpus lodeminer_cuda_emulated)
if(LODEMINER_CUDA)
  set(gpus $<IF:$<BOOL:$<TARGET_PROPERTY:PRETEND_GPUS>>,${gpus},lodeminer_cuda>)
endif()
target_link_libraries(lodeminer_algos INTERFACE $<LINK_ONLY:${gpus}>)
