cmake_minimum_required(VERSION 3.25)
project(lanewise VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Fused search, segmented sort, stable partition and Cartesian product")

include(CheckLanguage)
include(GNUInstallDirs)

if(NOT DEFINED LANEWISE_CUDA)
  check_language(CUDA)
endif()
if(CMAKE_CUDA_COMPILER)
  set(cuda_found ON)
endif()
option(LANEWISE_CUDA "Provide the GPU back end" ${cuda_found})
option(LANEWISE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LANEWISE_BENCHMARKS "Build the benchmarks" OFF)

include(cmake/library.cmake)

if(LANEWISE_TESTS OR LANEWISE_BENCHMARKS)
  include(cmake/development.cmake)
endif()
if(LANEWISE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(LANEWISE_BENCHMARKS)
  add_subdirectory(bench)
endif()
