add_library(lodeminer_algos STATIC
  algorithm.cpp cpu_device.cpp merkle_hashes.cpp reference.cpp scanner.cpp table.cpp unsupported.cpp)
target_link_libraries(lodeminer_algos PUBLIC lodeminer_vocabulary lodeminer_sph)
