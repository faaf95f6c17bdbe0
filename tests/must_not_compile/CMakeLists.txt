# Mistakes that must fail to compile, and say why. Each file here is right until the macro of one of
# its mistakes is defined. The tests run the compiler themselves and write no shared file, so they
# can run side by side.
set(headers ${PROJECT_SOURCE_DIR}/include)
set(compile.cpp ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -Wall -Wextra -Werror)
set(compile.cu ${CMAKE_CUDA_COMPILER}  -std=c++20 --expt-relaxed-constexpr
               --extended-lambda)
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND compile.cu -ccbin ${CMAKE_CUDA_HOST_COMPILER})
endif()

# The test `name` compiles `file` with the further arguments as flags.
function(add_compile_test name file)
  cmake_path(GET file EXTENSION language)
  add_test(NAME ${name} COMMAND ${compile${language}} ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(${name} PROPERTIES LABELS compile)
endfunction()

# The control for the mistakes that follow it: without them, `file` compiles.
macro(compiles file)
  set(current ${file})
  cmake_path(GET current STEM stem)
  add_compile_test(compiles.${stem} ${current} -I${headers} ${ARGN})
endmacro()

# With `mistake` defined, the file gives an error, not a warning, whose line matches `sentence`.
function(rejects mistake sentence)
  cmake_parse_arguments(PARSE_ARGV 2 as SYSTEM "" "")
  string(TOLOWER rejects.${stem}.${mistake} name)
  set(flags -D${mistake} -I${headers})
  if(as_SYSTEM)
    string(APPEND name .isystem)
    set(flags -D${mistake} -isystem ${headers})
  endif()
  if(current MATCHES "\\.cu$")
    list(APPEND flags -ptx -o ${name}.ptx)
  endif()
  add_compile_test(${name} ${current} ${flags})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*${sentence}")
endfunction()

compiles(sort.cpp)
rejects(KEYS_ARE_NOT_NUMBERS "keys must be integers or floats")
rejects(NARROW_OUTPUT "the output's type cannot hold every key")
rejects(CONST_OUTPUT "an output cannot be const")
rejects(LAZY_OUTPUT "an output must be an array")
rejects(FLOAT_POSITIONS "positions must be integers")
rejects(NARROW_VALUES "the output's type cannot hold every value")
rejects(POINTER_AS_ARRAY "for a pointer, use std::span or lw::range")

compiles(partition.cpp)
rejects(ITEMS_OWN_MEMORY "items must be trivially copyable")
rejects(PREDICATE_OF_ANOTHER_TYPE "the predicate cannot be called with an item")
rejects(FLOAT_COUNT "the count must be an integer")
rejects(FLAGS_WITHOUT_MASK "for an array of flags, use lw::mask")
rejects(FLOAT_MASK "flags must be bools or integers")
rejects(FLOAT_BUCKETS "buckets must be integers")
rejects(NUMBER_AS_BITS "the fill must have the output's type")
rejects(ITEMS_INTO_A_STRUCT "the output's type cannot hold every value")
rejects(FLOAT_INDICES "indices must be integers")

compiles(outer.cpp)
rejects(NARROW_OUTPUT "the output's type cannot hold what the functor returns")
rejects(FUNCTOR_OF_ONE_ARGUMENT "the functor cannot be called with the items of its inputs")
rejects(SUM_IN_32_BITS "an integer sum needs a 64-bit integer output")
rejects(SIGNED_INTO_UNSIGNED "signed terms need a signed output")
rejects(FLOATS_INTO_AN_INTEGER "floats cannot be summed into an integer")
rejects(INTS_INTO_BYTES "the output's type cannot hold what the functor returns")
rejects(PACKED_BITS "threads cannot write the bits of a std::vector<bool>")
rejects(SEGMENTS_ON_ONE_SIDE "either both sides of a product are lw::by_segment, or neither is")
rejects(BARE_OPERATION "a reducer is lw::sum{}")
rejects(NARROW_IDENTITY "the identity's type must hold what the functor returns")
rejects(UNSIGNED_ARGMIN "an empty segment gives -1, so the output must be signed")

compiles(search.cpp)
rejects(UNSIGNED_MATCHES "no match is -1, so positions must be signed")
rejects(FLOAT_POSITIONS "positions must be integers")
rejects(VIEW_AS_TABLE "a table must be a sorted input")
rejects(BARE_OFFSETS "segments must be lw::rows or lw::ragged")
rejects(INTERPOLATED_INTEGERS "the output must be float or double")

if(NOT LANEWISE_CUDA)
  return()
endif()

compiles(cpu_under_nvcc.cu -c -o cpu_under_nvcc.o -Werror all-warnings -Xcompiler=-Wall,-Werror)
rejects(DEVICE_LAMBDA "lw::cpu cannot call a __device__ lambda")

compiles(gpu.cu -c -o gpu.o -Werror all-warnings)
rejects(VARIABLE_AS_COUNT "only lw::cpu also takes a variable")
rejects(FUNCTION_POINTER "the GPU cannot call a function pointer")
rejects(DEVICE_LAMBDA_IN_MAP "wrap it in cuda::proclaim_return_type")

rejects(DEVICE_LAMBDA_LOSES_FRACTION "the functor returns a float")
rejects(HOST_ONLY_OPERATOR "calling a __host__ function[^\n]*operator[^\n]*from a __device__ function")

# Unaided, nvcc only warns of these, hides even that under -isystem, and emits an empty kernel.
foreach(role MAP SINK PREDICATE PAIR_FUNCTOR)
  set(sentence "calling a __host__ function[^\n]*host_only[^\n]*from a __device__ function")
  rejects(HOST_ONLY_${role} ${sentence})
  rejects(HOST_ONLY_${role} ${sentence} SYSTEM)
endforeach()
