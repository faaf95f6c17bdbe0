# The extension lanewise._core. pip builds it, through pyproject.toml.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
find_package(nanobind CONFIG REQUIRED)

file(GLOB kernels CONFIGURE_DEPENDS src/kernels/*.cpp)
add_library(lanewise_kernels OBJECT ${kernels})
target_include_directories(lanewise_kernels PUBLIC src)
target_link_libraries(lanewise_kernels PUBLIC lanewise_development)
set_target_properties(lanewise_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)

# The calls share their heavy headers, and so compile fastest as one file.
file(GLOB bindings CONFIGURE_DEPENDS src/arrays/*.cpp src/calls/*.cpp)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN lanewise ${bindings})
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(_core PRIVATE lanewise_kernels Python::NumPy)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
target_compile_definitions(_core PRIVATE LANEWISE_VERSION="${PROJECT_VERSION}")

if(LANEWISE_CUDA)
  lanewise_as_cuda(cuda_kernels ${kernels})
  target_sources(lanewise_kernels PRIVATE ${cuda_kernels} src/kernels/gpu_queue.cu)
  target_compile_options(lanewise_kernels PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--compress-mode=size>)
  target_compile_definitions(_core PRIVATE LANEWISE_PYTHON_HAS_GPU)
  # The static runtime loads the driver only when it is first used, so the module imports without.
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(_core PRIVATE CUDA::cudart_static)
endif()

install(TARGETS _core DESTINATION lanewise)
