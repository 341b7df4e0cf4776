# Object libraries, because each rule registers itself and nothing names it.

# Outside the front end, only the raw lexer uses Clang.
file(GLOB_RECURSE plain_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(FILTER plain_sources EXCLUDE REGEX "^frontend/")
add_library(cudals_analysis OBJECT ${plain_sources})
target_link_libraries(cudals_analysis PUBLIC cudals_base $<IF:$<TARGET_EXISTS:pugixml::static>,pugixml::static,pugixml::pugixml>)
target_precompile_headers(
  cudals_analysis PRIVATE <algorithm> <deque> <functional> <map> <memory> <optional> <set> <string> <vector>
  <llvm/ADT/DenseMap.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/Support/FormatVariadic.h>)

file(GLOB_RECURSE frontend_sources CONFIGURE_DEPENDS frontend/*.cpp)
add_library(cudals_frontend OBJECT ${frontend_sources})
foreach(name Index Frontend Driver Options Parse Serialization Sema APINotes Edit Analysis AnalysisLifetimeSafety ASTMatchers
             AST Lex Basic Support)
  find_library(clang_${name} NAMES libclang${name}.a clang${name} HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)
  list(APPEND clang_libraries ${clang_${name}})
endforeach()
target_link_libraries(
  cudals_frontend PUBLIC cudals_base ${clang_libraries} LLVMOption LLVMFrontendOpenMP LLVMFrontendHLSL
                         LLVMFrontendDriver LLVMWindowsDriver LLVMProfileData LLVMPlugins)
file(REAL_PATH ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include clang_headers)
file(
  COPY ${clang_headers}/ DESTINATION ${PROJECT_BINARY_DIR}/resources/include
  REGEX "/(__clang_(cuda|hip).*|[a-z_]+_wrappers|altivec.h|arm_(cde|mve|sme|sve).h|hexagon.*|hvx.*|riscv.*|vecintrin.h)$" EXCLUDE)
target_precompile_headers(
  cudals_frontend PRIVATE <clang/AST/DynamicRecursiveASTVisitor.h> <clang/Frontend/CompilerInstance.h>
  <clang/Frontend/FrontendAction.h> <clang/Parse/Parser.h> <clang/Sema/Sema.h> <llvm/Support/FormatVariadic.h>)
