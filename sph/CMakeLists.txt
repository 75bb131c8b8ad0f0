file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(lodeminer_sph STATIC ${sources})
target_include_directories(lodeminer_sph PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(lodeminer_sph PRIVATE OpenSSL::Crypto)
if(NOT LODEMINER_SANITIZE)
  # The hashes are written as short loops, which only -O3 unrolls.
  target_compile_options(lodeminer_sph PRIVATE $<$<CONFIG:Release>:-O3>)
endif()
