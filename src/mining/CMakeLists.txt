add_library(lodeminer_mining STATIC benchmark.cpp crew.cpp range_scan.cpp rate_meter.cpp samples.cpp self_test.cpp
                                    watchdog.cpp work_board.cpp worker.cpp)
target_link_libraries(lodeminer_mining PUBLIC lodeminer_algos lodeminer_support Threads::Threads)
