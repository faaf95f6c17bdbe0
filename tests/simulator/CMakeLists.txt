# The harness under which g++ compiles the GPU back end, and the CPU runs its kernels.
add_library(simulated_harness STATIC
            machine.cpp scheduler.cpp ../harness/gpu_memory.cu ../harness/buffer.cpp)
target_link_libraries(simulated_harness PUBLIC lanewise_development GTest::gtest)
target_include_directories(simulated_harness PUBLIC include ..)
target_compile_definitions(simulated_harness PUBLIC __CUDACC__)
# The tests take longer to compile than to run, hence -O1.
target_compile_options(simulated_harness PUBLIC
  "SHELL:-include cuda_runtime.h" -O1 -fno-strict-aliasing -Wno-unknown-pragmas)
set_source_files_properties(../harness/gpu_memory.cu PROPERTIES LANGUAGE CXX)
# A shadow stack would forbid the switch between fibers.
set_source_files_properties(scheduler.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fcf-protection=none")
