# The targets that users link: lanewise::cpu, lanewise::gpu, and lanewise::lanewise for both.
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(hwy 1.0.3 REQUIRED)

set(headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.cpp)
add_library(lanewise_cpu ${sources})
add_library(lanewise::cpu ALIAS lanewise_cpu)
target_include_directories(lanewise_cpu PUBLIC ${headers} PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_features(lanewise_cpu PUBLIC cxx_std_20)
target_link_libraries(lanewise_cpu
                      PRIVATE hwy::hwy hwy::hwy_contrib OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
set_target_properties(lanewise_cpu PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(lanewise INTERFACE)
add_library(lanewise::lanewise ALIAS lanewise)
target_link_libraries(lanewise INTERFACE lanewise::cpu)

if(LANEWISE_CUDA)
  add_library(lanewise_gpu INTERFACE)
  add_library(lanewise::gpu ALIAS lanewise_gpu)
  target_include_directories(lanewise_gpu INTERFACE ${headers})
  target_compile_options(lanewise_gpu INTERFACE
    "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-std=c++20;--expt-relaxed-constexpr;--extended-lambda>")
  target_link_libraries(lanewise INTERFACE lanewise::gpu)
endif()
