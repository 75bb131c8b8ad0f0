add_library(lodeminer_test_support STATIC data.cpp main.cpp)
target_include_directories(lodeminer_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(lodeminer_test_support PUBLIC lodeminer_support GTest::gtest GTest::gmock rapidcheck)
set_source_files_properties(data.cpp PROPERTIES COMPILE_DEFINITIONS LODEMINER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
