# One program per back end, from the suites in cpu/ and gpu/.
add_library(bench_harness OBJECT harness/main.cpp harness/report.cpp harness/inputs.cpp harness/real_data.cpp)
target_link_libraries(bench_harness PUBLIC lanewise_development)
target_include_directories(bench_harness PUBLIC .)

file(GLOB cpu_suites CONFIGURE_DEPENDS cpu/*.cpp)
add_executable(bench_cpu harness/cpu_machine.cpp harness/python_peer.cpp ${cpu_suites})
target_link_libraries(bench_cpu PRIVATE bench_harness hwy::hwy hwy::hwy_contrib)

if(LANEWISE_CUDA)
  file(GLOB gpu_suites CONFIGURE_DEPENDS gpu/*.cu)
  add_executable(bench_gpu harness/gpu_machine.cu ${gpu_suites})
  target_link_libraries(bench_gpu PRIVATE bench_harness)
endif()
