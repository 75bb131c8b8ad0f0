find_package(spdlog REQUIRED)

add_library(
  lodeminer_options STATIC
  options/command_line.cpp options/config_file.cpp options/config_source.cpp options/load.cpp options/logins.cpp
  options/manual.cpp options/option.cpp options/pairing.cpp options/pool_list.cpp options/table.cpp
  options/table_pools.cpp options/text.cpp options/values.cpp)
target_link_libraries(lodeminer_options PUBLIC lodeminer_algos lodeminer_monitor lodeminer_pool CURL::libcurl)

# All but main(), so that the tests can link it too.
add_library(
  lodeminer_app STATIC
  commands/benchmark.cpp commands/benchmark_report.cpp commands/header.cpp commands/listings.cpp
  commands/self_test.cpp commands/transactions_file.cpp
  miner/checkpoint.cpp miner/child.cpp miner/demo.cpp miner/event_program.cpp miner/mine.cpp miner/miner.cpp
  miner/orders.cpp miner/rig_status.cpp miner/supervisor.cpp miner/supervisor_link.cpp
  card_settings.cpp devices.cpp exit_code.cpp logging.cpp process.cpp run.cpp)
target_link_libraries(lodeminer_app PUBLIC lodeminer_options lodeminer_mining lodeminer_demo
                                    PRIVATE OpenSSL::Crypto spdlog::spdlog)
if(LODEMINER_CUDA)
  add_executable(lodeminer main.cpp)
  target_link_libraries(lodeminer PRIVATE lodeminer_app)
  set_target_properties(lodeminer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

add_executable(write_manual options/write_manual.cpp)
target_link_libraries(write_manual PRIVATE lodeminer_options)
set(manuals lodeminer.1 lodeminer.bash options.md)
list(TRANSFORM manuals PREPEND ${PROJECT_BINARY_DIR}/)
add_custom_command(OUTPUT ${manuals} COMMAND write_manual ${manuals} DEPENDS write_manual)
add_custom_target(lodeminer_manual ALL DEPENDS ${manuals})
