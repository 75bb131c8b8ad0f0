add_library(lodeminer_support STATIC json.cpp log.cpp rate.cpp text.cpp version.cpp)
target_include_directories(lodeminer_support PUBLIC ..)
target_link_libraries(lodeminer_support PUBLIC lodeminer_vocabulary fmt::fmt PkgConfig::jansson)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS LODEMINER_VERSION="${PROJECT_VERSION}")
