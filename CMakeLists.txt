cmake_minimum_required(VERSION 3.25)
project(lanewise VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Fused search, segmented sort, stable partition and Cartesian product")

# The GPU back end is only headers, so offering it needs no nvcc.
option(LANEWISE_CUDA "Provide the GPU back end" ON)
option(LANEWISE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(LANEWISE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LANEWISE_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(LANEWISE_BENCHMARKS "Build the benchmarks" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()

include(cmake/library.cmake)
if(LANEWISE_INSTALL)
  include(cmake/install.cmake)
endif()

if(LANEWISE_TESTS OR LANEWISE_EXAMPLES OR LANEWISE_BENCHMARKS)
  include(cmake/development.cmake)
endif()
if(LANEWISE_TESTS)
  add_subdirectory(tests)
endif()
if(LANEWISE_EXAMPLES)
  add_subdirectory(examples)
endif()
if(LANEWISE_BENCHMARKS)
  add_subdirectory(bench)
endif()
