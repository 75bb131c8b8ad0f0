pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71)

# The dashboard is served as one page, with its style and script inside it.
set(dashboard_files dashboard/page.html dashboard/style.css dashboard/chart.js dashboard/page.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${dashboard_files})
foreach(file IN LISTS dashboard_files)
  cmake_path(GET file FILENAME name)
  file(READ ${file} ${name})
endforeach()
string(CONFIGURE "${page.html}" dashboard @ONLY)
file(CONFIGURE OUTPUT dashboard.inc CONTENT "R\"page(@dashboard@)page\"" @ONLY)

add_library(lodeminer_monitor STATIC
  card_table.cpp health.cpp heat_guard.cpp history.cpp host_info.cpp http_server.cpp metrics.cpp monitor.cpp
  network.cpp nvml.cpp reading.cpp sensors.cpp site.cpp snapshot.cpp status_json.cpp
  text_commands.cpp text_conversation.cpp text_records.cpp text_request.cpp)
target_include_directories(lodeminer_monitor PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(lodeminer_monitor PUBLIC lodeminer_support Threads::Threads
                                        PRIVATE PkgConfig::microhttpd ${CMAKE_DL_LIBS})
