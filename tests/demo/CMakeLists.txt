find_package(CLI11 REQUIRED)

add_library(stand_in_node STATIC stand_in_node.cpp)
target_include_directories(stand_in_node PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(stand_in_node PUBLIC lodeminer_demo)

add_executable(loopback_pool loopback_pool.cpp)
target_link_libraries(loopback_pool PRIVATE stand_in_node lodeminer_algos CLI11::CLI11)
target_compile_options(loopback_pool PRIVATE -O0)

lodeminer_add_test(demo_test SOURCES demo_test.cpp LINK pool_test_support stand_in_node LABELS threads)
