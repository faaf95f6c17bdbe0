# Settings for Lanewise's own tests, examples and benchmarks. Users' targets get none of them.
enable_testing()

add_library(lanewise_warnings INTERFACE)
target_compile_options(lanewise_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall>")

add_library(lanewise_development INTERFACE)
target_link_libraries(lanewise_development INTERFACE lanewise::lanewise lanewise_warnings)

# Adds a test whose command exits with 77 where it cannot run.
function(lanewise_add_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77)
endfunction()
