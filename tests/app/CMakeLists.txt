# The whole miner on pretend GPUs.
add_executable(lodeminer-pretend ${PROJECT_SOURCE_DIR}/src/app/main.cpp)
target_link_libraries(lodeminer-pretend PRIVATE lodeminer_app lodeminer_cuda_emulated)
set_target_properties(lodeminer-pretend PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
