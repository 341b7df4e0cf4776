cmake_minimum_required(VERSION 3.25)
project(cudals VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
option(CUDALS_TESTS "Build the tests" OFF)

find_package(LLVM 22.1 REQUIRED CONFIG)
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(pugixml 1.13 REQUIRED)
find_package(Threads REQUIRED)

# LLVM is linked statically: a worker then starts in a few milliseconds, and users need no LLVM of their own.
add_library(cudals_base INTERFACE)
target_include_directories(cudals_base INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(cudals_base SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(cudals_base INTERFACE LLVMSupport LLVMDemangle Threads::Threads)
target_compile_definitions(cudals_base INTERFACE CUDALS_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
  target_compile_options(cudals_base INTERFACE -Wall -Wextra -Wno-missing-field-initializers -Wno-deprecated-declarations)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND NOT MSVC)
  # Installing a package may rewrite a system header with an older time, which the build tool does not notice.
  target_compile_options(cudals_base INTERFACE "SHELL:-Xclang -fno-validate-pch")
endif()
if(WIN32)
  target_compile_definitions(cudals_base INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN CLANG_BUILD_STATIC _WIN32_WINNT=0x0A00)
endif()

add_custom_target(layers COMMAND ${CMAKE_COMMAND} -P scripts/layers.cmake WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_subdirectory(protocol)
add_subdirectory(analysis)
add_subdirectory(server)
include(scripts/packaging.cmake)
if(CUDALS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
