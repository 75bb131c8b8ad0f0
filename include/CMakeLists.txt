add_library(lodeminer_vocabulary STATIC chain.cpp digest.cpp hex.cpp)
target_include_directories(lodeminer_vocabulary PUBLIC .)
