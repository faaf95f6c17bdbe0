# Highway, from the system or else built from source.
include(FetchContent)
FetchContent_Declare(hwy GIT_REPOSITORY https://github.com/google/highway.git GIT_TAG 1.0.3
                     GIT_SHALLOW ON SYSTEM FIND_PACKAGE_ARGS 1.0.3)

block()
  # These policies let plain variables set Highway's options, and so spare the user's cache.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  set(BUILD_TESTING OFF)
  set(HWY_ENABLE_EXAMPLES OFF)
  set(HWY_ENABLE_INSTALL OFF)
  FetchContent_MakeAvailable(hwy)
endblock()

# Only an installed Highway has the namespaced names.
set(highway_from_source "")
if(NOT TARGET hwy::hwy)
  set(highway_from_source hwy hwy_contrib)
  add_library(hwy::hwy ALIAS hwy)
  add_library(hwy::hwy_contrib ALIAS hwy_contrib)
endif()
