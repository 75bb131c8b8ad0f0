add_library(lodeminer_demo STATIC demo_job.cpp steering.cpp stratum_pool.cpp)
target_link_libraries(lodeminer_demo PUBLIC lodeminer_support Threads::Threads)
