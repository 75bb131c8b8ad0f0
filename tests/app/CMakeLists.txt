# The whole miner on pretend GPUs.
add_executable(lodeminer-pretend ${PROJECT_SOURCE_DIR}/src/app/main.cpp)
target_link_libraries(lodeminer-pretend PRIVATE lodeminer_app)
set_target_properties(lodeminer-pretend PROPERTIES PRETEND_GPUS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_library(app_test_support STATIC program.cpp)
target_link_libraries(app_test_support PUBLIC lodeminer_demo lodeminer_test_vectors monitor_test_support)
target_compile_options(app_test_support PRIVATE -O0)
target_compile_definitions(app_test_support PRIVATE LODEMINER_PRETEND_PROGRAM="$<TARGET_FILE:lodeminer-pretend>"
                                            PUBLIC LODEMINER_FAKE_NVML_DIR="$<TARGET_FILE_DIR:fake_nvml>")

lodeminer_add_test(app_test SOURCES command_line_test.cpp config_file_test.cpp logins_test.cpp rig_parts_test.cpp
                   LINK lodeminer_app)
lodeminer_add_test(logging_test SOURCES logging_test.cpp LINK lodeminer_app monitor_test_support LABELS threads)
foreach(name commands_test mining_run_test healing_test levers_test)
  lodeminer_add_test(${name} SOURCES ${name}.cpp LINK app_test_support LABELS threads)
  add_dependencies(${name} lodeminer-pretend fake_nvml)
endforeach()
target_link_libraries(levers_test PRIVATE stand_in_node)

if(LODEMINER_CUDA)
  lodeminer_add_test(card_demo_test SOURCES card_demo_test.cpp LINK app_test_support LABELS gpu)
  target_compile_definitions(card_demo_test PRIVATE LODEMINER_REAL_PROGRAM="$<TARGET_FILE:lodeminer>")
  add_dependencies(card_demo_test lodeminer)
endif()
