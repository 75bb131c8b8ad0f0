# Language levels, warnings and sanitizers.

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # The leading space keeps CMake from breaking the line.
  message(FATAL_ERROR " GCC ${CMAKE_CXX_COMPILER_VERSION} is too old: install GCC 13 or later, such as conda-forge's"
                      " package gxx, name it in CXX and delete ${CMAKE_BINARY_DIR}.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${LODEMINER_WERROR})

add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wno-sign-conversion>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>")

if(LODEMINER_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${LODEMINER_SANITIZE};-fno-sanitize-recover=all;-O1;-g1>")
  add_link_options(-fsanitize=${LODEMINER_SANITIZE})
else()
  # The compiler may be newer than the system's libstdc++ and libgcc_s, so its own are linked in. They stay hidden
  # from the libraries that use the system's. Only the unwinder is shared, as exceptions pass between the two.
  set(CMAKE_CXX_STANDARD_LIBRARIES "-static-libstdc++ -l:libstdc++.a -lgcc -Wl,--exclude-libs,libstdc++.a")
endif()
