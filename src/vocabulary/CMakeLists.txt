add_library(lodeminer_vocabulary STATIC digest.cpp hex.cpp)
target_include_directories(lodeminer_vocabulary PUBLIC ${PROJECT_SOURCE_DIR}/include)
