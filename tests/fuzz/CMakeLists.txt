# To fuzz, install clang-22 and libclang-rt-22-dev, configure with `cmake --preset fuzz`, and run a target on an
# empty directory and its folder in corpus/. In any other build each target is a test that replays that folder.
if(LODEMINER_SANITIZE MATCHES fuzzer)
  add_library(fuzz_support STATIC scripted_run.cpp libfuzzer_entry.cpp)
  target_link_options(fuzz_support INTERFACE -fsanitize=fuzzer)
else()
  add_library(fuzz_support STATIC scripted_run.cpp replay_main.cpp)
endif()
target_link_libraries(fuzz_support PUBLIC lodeminer_test_support lodeminer_options)

foreach(name api getwork options solo stratum url)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
  set_target_properties(fuzz_${name} PROPERTIES PRETEND_GPUS ON)
  file(GLOB corpus CONFIGURE_DEPENDS corpus/${name}/*)
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${corpus})
endforeach()
