# Before 3.25.2 CMake does not know nvcc's flag for C++20. For a project that asks for that standard
# it then fails, or falls back to C++17 and so overrides the flag that lanewise::gpu carries.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
endif()
