file(GLOB sources CONFIGURE_DEPENDS file_lines.cpp workers/*.cpp index/*.cpp lsp/*.cpp cli/*.cpp)
add_library(cudals_server OBJECT ${sources})
target_link_libraries(cudals_server PUBLIC cudals_protocol Boost::headers)
target_compile_definitions(cudals_server PUBLIC BOOST_PROCESS_USE_STD_FS)
target_precompile_headers(
  cudals_server PRIVATE <boost/asio/io_context.hpp> <boost/asio/steady_timer.hpp> <nlohmann/json.hpp>
  <llvm/ADT/StringExtras.h> <llvm/Support/FormatVariadic.h>)

add_executable(cudals main.cpp)
target_link_libraries(cudals PRIVATE cudals_server cudals_analysis cudals_frontend)
add_dependencies(cudals layers)
set_target_properties(cudals PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT MSVC)
  # Relocating Clang's tables would cost each worker several milliseconds and megabytes.
  target_link_options(cudals PRIVATE -no-pie LINKER:--gc-sections LINKER:--as-needed)
endif()
