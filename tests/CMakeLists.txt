find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_executable(cudals_tests ${sources})
target_link_libraries(cudals_tests PRIVATE cudals_analysis cudals_frontend cudals_protocol GTest::gmock GTest::gtest_main)
target_compile_definitions(cudals_tests PRIVATE CUDALS_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_precompile_headers(cudals_tests PRIVATE <gmock/gmock.h> <llvm/Support/FormatVariadic.h>)
set_target_properties(cudals_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_test(NAME cudals_tests COMMAND cudals_tests)
