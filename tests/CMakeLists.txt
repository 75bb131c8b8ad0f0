find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_subdirectory(support)
add_subdirectory(emulator)

# One GoogleTest program, as one CTest test. The labels `threads` and `gpu` mark what runs under
# ThreadSanitizer and what needs a card.
function(lodeminer_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;LABELS")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE lodeminer_test_support ${arg_LINK})
  # Test code takes far longer to optimise than to run.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  if(NOT gpu IN_LIST arg_LABELS)
    set_target_properties(${name} PROPERTIES PRETEND_GPUS ON)
  endif()
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" SKIP_RETURN_CODE 77 TIMEOUT 600
                                          ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

add_subdirectory(app)
add_subdirectory(mining)
add_subdirectory(monitor)
add_subdirectory(sph)
add_subdirectory(vocabulary)
add_subdirectory(algos)
add_subdirectory(gpu)
add_subdirectory(benchmarks)
add_subdirectory(pool)
add_subdirectory(demo)
add_subdirectory(fuzz)
add_subdirectory(build)
if(TARGET lodeminer)
  add_subdirectory(packaging)
endif()
