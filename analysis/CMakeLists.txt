# Object libraries, because each rule registers itself and nothing names it.

# Everything but the front end is free of Clang.
file(GLOB plain_sources CONFIGURE_DEPENDS *.cpp build/*.cpp facts/*.cpp link/*.cpp rules/*.cpp fixes/*.cpp explain/*.cpp)
add_library(cudals_analysis OBJECT ${plain_sources})
target_link_libraries(cudals_analysis PUBLIC cudals_base pugixml::pugixml)
target_precompile_headers(
  cudals_analysis PRIVATE <algorithm> <deque> <functional> <map> <memory> <optional> <set> <string> <vector>
  <llvm/ADT/DenseMap.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/Support/FormatVariadic.h>)

file(GLOB frontend_sources CONFIGURE_DEPENDS frontend/*.cpp)
add_library(cudals_frontend OBJECT ${frontend_sources})
foreach(name Frontend Driver Options Parse Serialization Sema APINotes Edit Analysis AnalysisLifetimeSafety ASTMatchers
             AST Lex Basic Support)
  find_library(clang_${name} NAMES libclang${name}.a clang${name} HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)
  list(APPEND clang_libraries ${clang_${name}})
endforeach()
target_link_libraries(
  cudals_frontend PUBLIC cudals_base ${clang_libraries} LLVMOption LLVMFrontendOpenMP LLVMFrontendHLSL
                         LLVMFrontendDriver LLVMWindowsDriver LLVMProfileData LLVMPlugins)
foreach(target cudals_analysis cudals_frontend)
  target_compile_definitions(${target} PRIVATE CUDALS_CLANG_RESOURCES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
endforeach()
target_precompile_headers(
  cudals_frontend PRIVATE <clang/AST/DynamicRecursiveASTVisitor.h> <clang/Frontend/CompilerInstance.h>
  <clang/Frontend/FrontendAction.h> <clang/Parse/Parser.h> <clang/Sema/Sema.h> <llvm/Support/FormatVariadic.h>)
