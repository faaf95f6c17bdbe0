find_package(GTest REQUIRED)

# The harness, once for each back end.
add_library(cpu_harness STATIC harness/cpu_machine.cpp harness/buffer.cpp)
target_link_libraries(cpu_harness PUBLIC lanewise_development GTest::gtest PRIVATE hwy::hwy)
target_include_directories(cpu_harness PUBLIC .)
if(LANEWISE_CUDA)
  add_library(gpu_harness STATIC harness/gpu_machine.cu harness/buffer.cpp)
  target_link_libraries(gpu_harness PUBLIC lanewise_development GTest::gtest)
  target_include_directories(gpu_harness PUBLIC .)
endif()

# `cpu_tests` and `gpu_tests` build a back end's test programs, whose label is `cpu` or `gpu`.
add_custom_target(cpu_tests)
add_custom_target(gpu_tests)

function(add_test_program family back_end)
  set(name ${family}_${back_end})
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${back_end}_harness)
  add_dependencies(${back_end}_tests ${name})
  lanewise_add_test(${name} ${back_end} ${name})
endfunction()

# Each folder is one program per back end. Its .cpp files run on both, its .cu files on the GPU.
foreach(family core search sort partition outer)
  file(GLOB portable CONFIGURE_DEPENDS ${family}/*.cpp)
  file(GLOB gpu_only CONFIGURE_DEPENDS ${family}/*.cu)
  if(NOT portable)
    continue()
  endif()
  add_test_program(${family} cpu ${portable})
  if(LANEWISE_CUDA)
    lanewise_as_cuda(as_cuda ${portable})
    add_test_program(${family} gpu ${as_cuda} ${gpu_only})
  endif()
endforeach()

add_subdirectory(must_not_compile)

if(LANEWISE_INSTALL)
  add_subdirectory(package)
endif()
