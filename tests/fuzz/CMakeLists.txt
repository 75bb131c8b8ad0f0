# To fuzz, configure with clang++ and -DLODEMINER_SANITIZE=address,undefined,fuzzer-no-link, and run a target on an
# empty directory and its folder in corpus/. In any other build each target is a test that replays that folder.
add_library(fuzz_support STATIC scripted_run.cpp)
target_link_libraries(fuzz_support PUBLIC lodeminer_test_support lodeminer_pool lodeminer_algos)

foreach(name getwork solo stratum url)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
  if(LODEMINER_SANITIZE MATCHES fuzzer)
    target_sources(fuzz_${name} PRIVATE libfuzzer_entry.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE replay_main.cpp)
    file(GLOB corpus CONFIGURE_DEPENDS corpus/${name}/*)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${corpus})
  endif()
endforeach()
