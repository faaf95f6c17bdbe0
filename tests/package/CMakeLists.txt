# Lanewise as another project gets it. Each case configures, builds and runs consumer/.
function(add_package_test name)
  lanewise_add_test(package_${name} package
    ${CMAKE_CURRENT_SOURCE_DIR}/consume.sh ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/${name}
    ${ARGN} -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER} --no-warn-unused-cli)
  set_tests_properties(package_${name} PROPERTIES ENVIRONMENT CMAKE=${CMAKE_COMMAND})
endfunction()

add_package_test(installed_cpu installed -DSOURCE=on_cpu.cpp -DLINK=lanewise::cpu)
add_package_test(fetched_cpu fetched -DSOURCE=on_cpu.cpp -DLINK=lanewise::lanewise)
if(LANEWISE_CUDA)
  add_package_test(installed_gpu installed -DSOURCE=on_gpu.cu -DLINK=lanewise::lanewise)
  add_package_test(fetched_gpu fetched -DSOURCE=on_gpu.cu -DLINK=lanewise::gpu -DSTANDARD=20)
endif()
