# Settings for Lanewise's own tests, examples and benchmarks. Users' targets get none of them.
if(LANEWISE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    message(STATUS "No nvcc: the GPU's tests, examples and benchmarks are left out")
    set(LANEWISE_CUDA OFF)
  endif()
endif()
if(LANEWISE_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
endif()
enable_testing()

add_library(lanewise_warnings INTERFACE)
target_compile_options(lanewise_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall>")

add_library(lanewise_development INTERFACE)
target_link_libraries(lanewise_development INTERFACE lanewise::lanewise lanewise_warnings)

# Sets `result` to files that have nvcc compile the given .cpp files, which g++ compiles too.
function(lanewise_as_cuda result)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE wrapper)
    cmake_path(REPLACE_EXTENSION wrapper cu)
    file(CONFIGURE OUTPUT ${wrapper} CONTENT "#include \"${source}\"\n")
    list(APPEND wrappers ${CMAKE_CURRENT_BINARY_DIR}/${wrapper})
  endforeach()
  set(${result} ${wrappers} PARENT_SCOPE)
endfunction()

# Adds a test whose command exits with 77 where it cannot run.
function(lanewise_add_test name label)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77)
endfunction()
