if(LODEMINER_CUDA)
  add_executable(stage-benchmark stage_benchmark.cpp end_of_row.cu)
  target_link_libraries(stage-benchmark PRIVATE lodeminer_algos lodeminer_cuda)

  add_executable(switch-benchmark switch_benchmark.cpp)
  target_link_libraries(switch-benchmark PRIVATE lodeminer_mining)

  set_target_properties(stage-benchmark switch-benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
