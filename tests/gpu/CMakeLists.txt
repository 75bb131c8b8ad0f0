# The same tests run on pretend GPUs, shrunk, and on a card.
add_library(lodeminer_kernel_tests OBJECT kernel_test.cpp)
target_link_libraries(lodeminer_kernel_tests PUBLIC lodeminer_test_vectors)
target_compile_options(lodeminer_kernel_tests PRIVATE -O0)

lodeminer_add_test(pretend_kernel_test SOURCES plan_test.cpp LINK lodeminer_kernel_tests lodeminer_cuda_emulated)
# The longest test, which should start first.
set_tests_properties(pretend_kernel_test PROPERTIES COST 1000)

if(LODEMINER_CUDA)
  lodeminer_add_test(card_kernel_test SOURCES $<TARGET_OBJECTS:lodeminer_kernel_tests>
                     LINK lodeminer_test_vectors lodeminer_cuda LABELS gpu)
endif()
