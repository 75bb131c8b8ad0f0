set(packages ${CMAKE_CURRENT_BINARY_DIR}/packages)

foreach(name assemble deb portable hiveos install)
  add_test(NAME packaging_${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh ${PROJECT_BINARY_DIR} ${packages})
  set_tests_properties(packaging_${name} PROPERTIES LABELS packaging SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
set_tests_properties(packaging_assemble PROPERTIES FIXTURES_SETUP packages)
set_tests_properties(packaging_deb packaging_portable packaging_hiveos PROPERTIES FIXTURES_REQUIRED packages)
