cmake_minimum_required(VERSION 3.25)
project(raftsim VERSION 0.1.0 LANGUAGES CXX)

option(RAFTSIM_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(RAFTSIM_WERROR "Treat warnings as errors" OFF)
option(RAFTSIM_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(tools/cmake/dependencies.cmake)
include(tools/cmake/modules.cmake)

add_subdirectory(model)
add_subdirectory(sim)
add_subdirectory(tools)
