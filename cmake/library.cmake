# The targets that users link: lanewise::cpu, lanewise::gpu, and lanewise::lanewise for both.
find_package(OpenMP REQUIRED COMPONENTS CXX)
include(cmake/highway.cmake)
include(cmake/cuda_dialect.cmake)

set(headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set(back_ends lanewise_cpu)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.cpp)
add_library(lanewise_cpu ${sources})
add_library(lanewise::cpu ALIAS lanewise_cpu)
target_include_directories(lanewise_cpu PUBLIC ${headers} PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_features(lanewise_cpu PUBLIC cxx_std_20)
# A project that names no build type has not asked for slow kernels.
target_compile_options(lanewise_cpu PRIVATE "$<$<CONFIG:>:-O3;-DNDEBUG>")
target_link_libraries(lanewise_cpu
                      PRIVATE hwy::hwy hwy::hwy_contrib OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
set_target_properties(lanewise_cpu PROPERTIES EXPORT_NAME cpu POSITION_INDEPENDENT_CODE ON)

if(LANEWISE_CUDA)
  add_library(lanewise_gpu INTERFACE)
  add_library(lanewise::gpu ALIAS lanewise_gpu)
  target_include_directories(lanewise_gpu INTERFACE ${headers})
  target_compile_features(lanewise_gpu INTERFACE cxx_std_20)
  # The standard is a flag because CMake before 3.25.2 rejects the feature cuda_std_20.
  target_compile_options(lanewise_gpu INTERFACE
    "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-std=c++20;--expt-relaxed-constexpr;--extended-lambda>")
  set_target_properties(lanewise_gpu PROPERTIES EXPORT_NAME gpu)
  list(APPEND back_ends lanewise_gpu)
endif()

add_library(lanewise INTERFACE)
add_library(lanewise::lanewise ALIAS lanewise)
target_link_libraries(lanewise INTERFACE ${back_ends})
