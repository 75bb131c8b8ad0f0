find_path(asio_include asio.hpp REQUIRED)

add_library(lodeminer_support STATIC json.cpp log.cpp rate.cpp tcp_server.cpp text.cpp version.cpp)
target_include_directories(lodeminer_support PUBLIC ..)
target_link_libraries(lodeminer_support PUBLIC lodeminer_vocabulary fmt::fmt PkgConfig::jansson Threads::Threads)
target_include_directories(lodeminer_support SYSTEM PUBLIC ${asio_include})
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS LODEMINER_VERSION="${PROJECT_VERSION}")
# GCC mistakes Asio's own allocator of coroutine frames for a mismatched new and delete.
target_compile_definitions(lodeminer_support PUBLIC ASIO_DISABLE_AWAITABLE_FRAME_RECYCLING)
# Asio 1.22 does not know that newer Clangs have coroutines.
target_compile_definitions(lodeminer_support PUBLIC ASIO_HAS_CO_AWAIT=1 ASIO_HAS_STD_COROUTINE=1)
