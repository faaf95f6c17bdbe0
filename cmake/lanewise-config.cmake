# What find_package(lanewise) reads.
include(CMakeFindDependencyMacro)
find_dependency(OpenMP COMPONENTS CXX)
find_dependency(hwy 1.0.3)

include(${CMAKE_CURRENT_LIST_DIR}/cuda_dialect.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/lanewise-targets.cmake)
