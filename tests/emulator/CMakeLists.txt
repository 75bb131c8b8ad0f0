find_package(Boost CONFIG REQUIRED COMPONENTS context)

# The kernels stay uninstrumented: sanitizers cannot follow fibers, and take minutes over unrolled hashes.
add_compile_options(-O1 -fno-sanitize=all -g0 -Wno-unknown-pragmas)
# The tables are computed as constants, beyond the limit of the Clang that builds the fuzzers.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fconstexpr-steps=100000000>)

add_library(lodeminer_cuda_emulated STATIC ${LODEMINER_CUDA_SOURCES} faults.cpp runtime.cpp threads.cpp)
set_source_files_properties(${LODEMINER_CUDA_SOURCES} PROPERTIES LANGUAGE CXX)
tell_architectures(${PROJECT_SOURCE_DIR}/cuda/inventory.cpp "80;90" 100)
target_include_directories(lodeminer_cuda_emulated PUBLIC ${PROJECT_SOURCE_DIR} include)
target_link_libraries(lodeminer_cuda_emulated PUBLIC lodeminer_vocabulary PRIVATE Boost::context)
