# Named as the real one, so that LD_LIBRARY_PATH can give it to a whole miner.
add_library(fake_nvml SHARED fake_nvml.cpp)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
                                           LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/nvml)

add_library(monitor_test_support STATIC helpers.cpp sample_rig.cpp)
target_link_libraries(monitor_test_support PUBLIC lodeminer_monitor lodeminer_test_support)

lodeminer_add_test(monitor_logic_test
  SOURCES network_test.cpp history_test.cpp reports_test.cpp text_api_test.cpp
  LINK monitor_test_support)
lodeminer_add_test(monitor_live_test
  SOURCES sensors_test.cpp servers_test.cpp monitor_test.cpp
  LINK monitor_test_support fake_nvml LABELS threads)
lodeminer_add_test(monitor_promtool_test SOURCES promtool_test.cpp LINK monitor_test_support)
lodeminer_add_test(monitor_dashboard_test SOURCES dashboard_test.cpp LINK monitor_test_support)
