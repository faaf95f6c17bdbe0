# Settings for Lanewise's own tests, examples and benchmarks. Users' targets get none of them.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(LANEWISE_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 80)
  endif()
  enable_language(CUDA)
endif()

add_library(lanewise_development INTERFACE)
target_link_libraries(lanewise_development INTERFACE lanewise::lanewise)
target_compile_options(lanewise_development INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall>")

# Sets `result` to files that have nvcc compile the given .cpp files, which g++ compiles too.
function(lanewise_as_cuda result)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE absolute)
    cmake_path(GET source STEM name)
    file(CONFIGURE OUTPUT ${name}.cu CONTENT "#include \"${absolute}\"\n")
    list(APPEND wrappers ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
  endforeach()
  set(${result} ${wrappers} PARENT_SCOPE)
endfunction()
