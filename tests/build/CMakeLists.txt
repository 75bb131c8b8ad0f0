add_test(NAME build_toolchain COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/toolchain_test.sh ${CMAKE_COMMAND})
