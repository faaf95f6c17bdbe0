# Highway, from the system or else built from source.
include(FetchContent)
FetchContent_Declare(hwy GIT_REPOSITORY https://github.com/google/highway.git GIT_TAG 1.0.3
                     GIT_SHALLOW ON SYSTEM FIND_PACKAGE_ARGS 1.0.3)

block()
  # Plain variables, which this policy lets win, so that the user's cache is not overwritten.
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  set(HWY_ENABLE_EXAMPLES OFF)
  set(HWY_ENABLE_TESTS OFF)
  set(HWY_ENABLE_INSTALL ${LANEWISE_INSTALL})
  FetchContent_MakeAvailable(hwy)
endblock()

# Only an installed Highway has the namespaced names.
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy ALIAS hwy)
  add_library(hwy::hwy_contrib ALIAS hwy_contrib)
endif()
