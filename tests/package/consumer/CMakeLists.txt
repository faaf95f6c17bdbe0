# A user's project: it sets no build type and no flags.
cmake_minimum_required(VERSION 3.25)
if(SOURCE MATCHES "cu$")
  project(consumer CXX CUDA)
else()
  project(consumer CXX)
endif()

if(STANDARD)
  set(CMAKE_CUDA_STANDARD ${STANDARD})
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
endif()

if(URL)
  include(FetchContent)
  FetchContent_Declare(lanewise GIT_REPOSITORY ${URL} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(lanewise)

  get_directory_property(extras DIRECTORY ${lanewise_SOURCE_DIR} SUBDIRECTORIES)
  list(FILTER extras INCLUDE REGEX "/(tests|examples|bench)$")
  if(extras OR CMAKE_BUILD_TYPE)
    message(FATAL_ERROR "Lanewise added '${extras}', or set the build type '${CMAKE_BUILD_TYPE}'")
  endif()
else()
  find_package(lanewise 0.1 REQUIRED)
endif()

add_executable(consumer ${SOURCE})
target_link_libraries(consumer PRIVATE ${LINK})
