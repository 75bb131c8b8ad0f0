# The same tests run on pretend GPUs, shrunk, and on a card.
add_library(lodeminer_kernel_tests OBJECT chain_test.cpp kernel_test.cpp)
target_link_libraries(lodeminer_kernel_tests PUBLIC lodeminer_test_vectors)
target_compile_options(lodeminer_kernel_tests PRIVATE -O0)

lodeminer_add_test(pretend_kernel_test LINK lodeminer_kernel_tests)
# The longest test, which should start first.
set_tests_properties(pretend_kernel_test PROPERTIES COST 1000)
lodeminer_add_test(engine_test SOURCES engine_test.cpp LINK lodeminer_test_vectors lodeminer_cuda_emulated)

if(LODEMINER_CUDA)
  lodeminer_add_test(card_kernel_test LINK lodeminer_kernel_tests LABELS gpu)
endif()
