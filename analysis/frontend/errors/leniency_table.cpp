#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>

#include "analysis/frontend/errors/lax_constants.h"
#include "analysis/frontend/errors/lax_conversions.h"
#include "analysis/frontend/errors/lax_names.h"
#include "analysis/frontend/errors/leniency.h"

namespace cudals {

using namespace clang;

namespace {

using enum Where;
using enum Recovery;

constexpr Example::Unread staysUnread = Example::Unread::Always;
constexpr Example::Unread unreadInTemplate = Example::Unread::InTemplate;

// What nvcc 13.0 with GCC accepts. Where it rejects only some forms of an error and no judge tells them apart, the
// error is excused. Clang's other errors are errors.
// clang-format off
constexpr auto table = std::to_array<Leniency>({
    // This row goes first, as it holds for any error.
    {Leniency::anyError, HostPass, LeaveToDevicePass, inInstantiatedDeviceLambda,
     {"\nstruct Field {\n#ifdef __CUDA_ARCH__\n__device__ int square() { return 1; }\n#endif\n};\ntemplate <class F> "
      "__global__ void call(F f) { f(); }\ntemplate <class U> void launch(U u) { call<<<1, 1>>>([=] __device__()"
      " mutable { @ return u.square(); }); }\nvoid run() { launch(Field()); }\n",
      "",
      "--extended-lambda"}},

    // Conversions
    {diag::err_init_conversion_failed, UnseenByHostCompiler, Mend, laxPointer, {"", "const T** rows = &p;"}},
    {diag::err_reference_bind_failed, UnseenByHostCompiler, Mend, laxPointer,
     {"__device__ void step() {}", "void* const& data = step;"}},
    {diag::err_typecheck_convert_incompatible, UnseenByHostCompiler, Mend, laxPointer,
     {"__device__ void step() {}", "void* data; data = step;"}},
    {diag::err_typecheck_convert_pointer_void_func, UnseenByHostCompiler, Mend, laxPointer,
     {"__device__ void step() {}", "void* data; data = &step;"}},
    {diag::err_nested_pointer_qualifier_mismatch, UnseenByHostCompiler, Mend, laxPointer,
     {"", "const T** rows; rows = &p;"}},
    {diag::note_ovl_candidate_bad_conv, UnseenByHostCompiler, Resolve, laxArgument,
     {"__device__ int first(const int** rows) { return **rows; }", "auto value = first(&p);"}},
    {diag::err_init_conversion_failed, Permissive, Mend, laxPointer,
     {"void read(int** p) { const int** rows = p; }", "", "-Xcompiler -fpermissive"}},
    {diag::err_nested_pointer_qualifier_mismatch, Permissive, Mend, laxPointer,
     {"void read(int** p, const int** rows) { rows = p; }", "", "-Xcompiler -fpermissive"}},
    {diag::err_typecheck_convert_incompatible, Permissive, Mend, laxPointer,
     {"void step(void* data) { data = step; }", "", "-Xcompiler -fpermissive"}},
    {diag::err_typecheck_convert_pointer_void_func, Permissive, Mend, laxPointer,
     {"void step(void* data) { data = &step; }", "", "-Xcompiler -fpermissive"}},
    {diag::note_ovl_candidate_bad_conv, Permissive, Resolve, laxArgument,
     {"void keep(void*); void step() { keep(step); }", "", "-Xcompiler -fpermissive"}},
    {diag::err_init_conversion_failed, Anywhere, Mend, castZero, {"", "int* none = T(0);"}},
    {diag::err_typecheck_convert_int_pointer, Anywhere, Mend, castZero, {"", "p = (T)0;"}},
    {diag::err_typecheck_comparison_of_pointer_integer, Anywhere, Mend, castZero, {"", "*p = p == (T)0;"}},
    {diag::err_typecheck_cond_incompatible_operands, Anywhere, Mend, castZero, {"", "p = *p ? p : (T)0;"}},
    {diag::err_bad_static_cast_pointer_nonpointer, Anywhere, Mend, castZero, {"", "p = static_cast<T*>((T)0);"}},
    {diag::err_init_conversion_failed, Anywhere, Mend, rowsOfVariableLength,
     {"void square(int n) { int cells[n][n]; int (*rows)[n] = cells; }"}},
    {diag::err_typecheck_convert_incompatible, Anywhere, Mend, rowsOfVariableLength,
     {"void square(int n) { int cells[n][n]; int (*rows)[n]; rows = cells; }"}},
    {diag::err_typecheck_comparison_of_pointer_integer, UnseenByHostCompiler, Mend, falseAsPointer,
     {"", "*p = p == false;"}},
    {diag::err_typecheck_ordered_comparison_of_pointer_and_zero, UnseenByHostCompiler, Mend, zeroOrderedWithPointer,
     {"", "*p = p > 0;"}},
    {diag::err_bad_cxx_cast_generic, UnseenByHostCompiler, Mend, laxCast,
     {"", "float half = *p * .5f; *p = reinterpret_cast<float>(half);"}},
    {diag::err_bad_cxx_cast_qualifiers_away, Anywhere, Mend, constantDataAsFunction,
     {"", "reinterpret_cast<void (*)(T)>((const void*)p)(1);", "", unreadInTemplate}},
    {diag::err_bad_reinterpret_cast_small_int, UnseenByHostCompiler, Mend, truncatedPointer,
     {"", "auto low = (int)p + reinterpret_cast<int>((char*)0);"}},
    {diag::err_bad_reinterpret_cast_small_int, Permissive, Mend, truncatedPointer,
     {"int low(int* p) { return (int)p; }", "", "-Xcompiler -fpermissive"}},
    {diag::err_typecheck_pointer_arith_void_type, Anywhere, Mend, arithmeticOnVoid,
     {"", "void* bytes = p; bytes += *p; auto next = static_cast<T*>(bytes + *p);"}},
    {diag::ext_typecheck_addrof_temporary, UnseenByHostCompiler, Accept, nullptr,
     {"struct Cell { int x; };", "Cell* cell = &Cell();"}},
    {diag::ext_typecheck_addrof_temporary, Permissive, Accept, nullptr,
     {"struct Cell {}; void touch() { Cell* cell = &Cell(); }", "", "-Xcompiler -fpermissive"}},
    {diag::ext_init_list_constant_narrowing, UnseenByHostCompiler, Accept, nullptr,
     {"__constant__ char levels[] = {200};", "char pixel[] = {200};"}},
    {diag::ext_init_list_constant_narrowing, Anywhere, Accept, narrowingIsAllowed,
     {"char levels[] = {200};", "", "-Xcompiler -Wno-narrowing"}},
    {diag::ext_init_list_constant_narrowing, Anywhere, Accept, inInitializerOfTemplate,
     {"template <class U> struct Pool { unsigned most{-1}; };"}},
    {diag::ext_init_list_constant_narrowing, Anywhere, Postpone, nullptr,
     {"template <class U> struct Pool { unsigned most() { return unsigned{-1}; } };"}},

    // Calls
    {diag::err_ovl_ambiguous_oper_binary, OutsideHostFunctions, Mend, bracedListAssigned,
     {"#include <cuda_fp16.h>", "*(half2*)p = {half(*p), half(1)};"}},
    {diag::err_ovl_ambiguous_oper_binary, Anywhere, Resolve, nullptr,
     {"struct Row { __device__ int& operator[](unsigned) { return x; } __device__ operator int*() { return &x; "
      "} int x; };",
      "auto cell = Row{*p}[1L];"}},
    {diag::err_ovl_ambiguous_call, Anywhere, Resolve, nullptr,
     {"struct Length { __device__ Length(int) {} }; __device__ void f(int, double) {} __device__ void f(Length,"
      " int) {}",
      "f(1, 1);"}},
    {diag::err_ovl_ambiguous_member_call, Anywhere, Resolve, nullptr,
     {"struct S { __device__ void step(int) const {} __device__ void step(long) {} };", "S().step(1);"}},
    {diag::err_ovl_ambiguous_object_call, Anywhere, Resolve, nullptr,
     {"struct S { __device__ void operator()(int) const {} __device__ void operator()(long) {} };", "S()(1);"}},
    {diag::err_ovl_ambiguous_init, Anywhere, Resolve, nullptr,
     {"struct Length { __device__ Length(int) {} }; struct S { __device__ S(int, double) {} __device__ "
      "S(Length, int) {} };",
      "S span(1, 1);"}},
    {diag::err_ovl_no_viable_function_in_call, Anywhere, Resolve, nullptr,
     {"template <bool Checks> __device__ int run() { @ return Checks; }", "auto checks = run<sizeof(T) & 4>();"}},
    {diag::err_ovl_no_viable_member_function_in_call, Anywhere, Resolve, nullptr,
     {"struct S { __device__ void keep(int*) {} __device__ void keep() {} };", "S().keep((T)0);"}},
    {diag::err_not_found_by_two_phase_lookup, OutsideHostFunctions, Mend, namesOperator,
     {"namespace in { struct V {}; } template <class U> __device__ void twice(U a) { a + a; @ } __device__ void"
      " operator+(in::V, in::V) {}",
      "twice(in::V());",
      "",
      staysUnread}},

    // Constants
    {diag::note_constexpr_ltor_non_constexpr, UnseenByHostCompiler, Mend, foldedVariable,
     {"",
      R"cu(const float half = .5f; constexpr float pair[] = {half, half * sizeof(T)}; static_assert(half < 1, "");)cu"}},
    {diag::note_constexpr_var_init_non_constant, Anywhere, Mend, foldedVariable,
     {"const float radius = 2.5f; const int width = 2 * radius;", "constexpr int taps = width * sizeof(T);"}},
    {diag::note_constexpr_this, Anywhere, Mend, staticMemberOfThis,
     {"template <class U> struct Slot { static constexpr bool isWide = false; __device__ auto get() { @ if "
      "constexpr (this->isWide) return U::second; else return 1; } };",
      "*p = Slot<T>().get();"}},
    {diag::note_constexpr_function_param_value_unknown, Anywhere, Mend, staticMemberOfVariable,
     {"template <class U> struct Bins { static constexpr int size = 2; }; template <class U> __device__ void "
      "f(const U& bins) { constexpr int size = bins.size; @ }",
      "f(Bins<T>());"}},
    {diag::note_constexpr_var_init_non_constant, Anywhere, Mend, staticMemberOfVariable,
     {"template <class U> struct Bins { static constexpr int size = 2; };",
      "Bins<T>& bins = *(Bins<T>*)p; constexpr int size = bins.size;"}},
    {diag::note_constexpr_unscoped_enum_out_of_range, Anywhere, Mend, foldedAnyway,
     {"enum Mode { off, on };", "constexpr Mode any = Mode(sizeof(T));"}},
    {diag::note_constexpr_invalid_function, Anywhere, Mend, foldedLibraryCall,
     {"", "constexpr int length = abs(T(-1));", "", unreadInTemplate}},
    {diag::note_constexpr_large_shift, UnseenByHostCompiler, Mend, foldedAnyway,
     {"", "constexpr unsigned all = (1u << 8 * sizeof(T)) - 1;"}},
    {diag::note_constexpr_overflow, UnseenByHostCompiler, Mend, foldedAnyway,
     {"", "constexpr T most = (T(1) << 31) - 1;"}},
    {diag::note_constexpr_invalid_cast, UnseenByHostCompiler, Mend, foldedAnyway,
     {"", "constexpr size_t place = (size_t)(T*)8;"}},
    {diag::note_constexpr_lshift_of_negative, UnseenByHostCompiler, Mend, foldedAnyway,
     {"", "constexpr T mask = T(-1) << 4;"}},
    {diag::note_constexpr_float_arithmetic, UnseenByHostCompiler, Mend, foldedAnyway,
     {"", "constexpr double none = __builtin_huge_val() * T(0);"}},
    {diag::note_expr_divide_by_zero, UnseenByHostCompiler, Mend, foldedAnyway,
     {"", "constexpr float endless = 1.f / T(0);"}},
    {diag::note_constexpr_non_global, Anywhere, Mend, memberOfTemporaryAsBound,
     {"struct Policy { int threads; }; __global__ void __launch_bounds__(Policy{256}.threads) bounded() { @ }"}},
    {diag::err_lambda_impcap, OutsideHostFunctions, Accept, withoutCapture,
     {"", "const float size = sizeof(T) * .5f; *p = [] { return size; }();"}},
    {diag::err_reference_to_local_in_enclosing_context, OutsideHostFunctions, Accept, withoutCapture,
     {"", "const float half = .5f; struct Local { __device__ float get() { return half; } }; *p = Local().get();"}},
    {diag::err_lambda_impcap, Anywhere, Accept, objectWithoutCapture,
     {"struct Size {}; constexpr int of(Size) { return 1; } int get() { constexpr Size size{}; return [] { "
      "return of(size); }(); }"}},

    // Names in templates
    {diag::err_template_kw_missing, OutsideHostFunctions, Mend, missingTemplateKeyword,
     {"template <class U> struct Pack { template <int N> __device__ static int at(int) { @ return N; } };",
      "auto cell = Pack<T>::at<1>(*p) + Pack<T>().at<2>(*p);"}},
    {diag::err_ovl_unresolvable, OutsideHostFunctions, Mend, readAsComparisons,
     {"template <class U> struct Base { template <int N> __device__ static int at(int) { @ return N; } }; "
      "template <class U> struct Pack : Base<U> { using Base<U>::at; __device__ int get() { return at<1>(2); } "
      "};",
      "*p = Pack<T>().get();"}},
    {diag::err_bound_member_function, OutsideHostFunctions, Mend, readAsComparisons,
     {"template <class U> struct Base { template <int N> __device__ int at(int) { @ return N; } }; template "
      "<class U> struct Pack : Base<U> { using Base<U>::at; __device__ int get() { return at<1>(2); } };",
      "*p = Pack<T>().get();"}},
    {diag::err_missing_dependent_template_keyword, Anywhere, Accept, followsTypename,
     {"template <class U> struct Traits { template <class V> using Same = V; };",
      "typename Traits<T>::Same<int> one = 1;"}},
    {diag::err_template_kw_refers_to_non_template, Anywhere, Mend, needlessTemplateKeyword,
     {"template <class U> __device__ void fetch(U a) { a.template load(); @ } struct Loader { __device__ void "
      "load() {} };",
      "fetch(Loader());"}},
    {diag::err_typename_missing, OutsideHostFunctions, Mend, castReadAsCall,
     {"template <class U> struct Curve { using Point = U; };", "auto point = Curve<T>::Point(1);"}},
    {diag::compat_pre_cxx20_implicit_typename, Anywhere, Accept, namesOwnClass,
     {"template <class U> struct List { using Size = int; __device__ Size size(); }; template <class U> "
      "__device__ List<U>::Size List<U>::size() { @ return 0; }",
      "*p = List<T>().size();"}},
    {diag::err_tag_reference_non_tag, Anywhere, Mend, classKeyOnAlias,
     {"struct Point {}; struct Curve { using Affine = Point; }; template <class U> __device__ void add() { "
      "struct U::Affine point; @ }",
      "add<Curve>();"}},
    {diag::err_found_in_dependent_base, OutsideHostFunctions, Mend, memberOfDependentBase,
     {"template <class U> struct Map { struct Base { __device__ int size(U) { return 1; } }; struct View : Base"
      " { __device__ int get(U u) { auto n = size(u); @ return n; } }; };",
      "*p = typename Map<T>::View().get(1);"}},
    {diag::err_found_in_dependent_base, Permissive, Mend, memberOfDependentBase,
     {"template <class U> struct Base { int size(U); }; template <class U> struct View : Base<U> { int get(U u)"
      " { return size(u); } }; int one = View<int>().get(1);",
      "",
      "-Xcompiler -fpermissive"}},
    {diag::err_template_param_shadow, OutsideHostFunctions, Accept, inInnerBlock,
     {"template <int N> __device__ void repeat() { for (int N = 0; N < 2; ++N) {} @ }", "repeat<1>();"}},
    {diag::err_param_default_argument_references_param, DevicePass, Mend, defaultNamesMember,
     {"\n#ifdef __CUDA_ARCH__\ntemplate <int N> struct Limbs { static const int n = N; struct Wide { __device__ "
      "int count(int n = n) { return n; } }; };\n#endif\n"}},
    {diag::err_constexpr_local_var_non_literal_type, Anywhere, Accept, inTemplate,
     {"struct Timer { __device__ Timer() {} }; template <class U> __device__ constexpr int run() { Timer timer;"
      " @ return 1; }",
      "*p = run<T>();"}},
    {diag::err_using_dependent_value_is_type, Anywhere, Accept, nullptr,
     {"template <class U> struct Box { typedef U Value; }; template <class U> struct Crate : Box<U> { using "
      "Box<U>::Value; };",
      "Crate<T> crate;"}},

    // Faults that nvcc finds in a template only when it instantiates it
    {diag::err_access, Anywhere, Postpone, nullptr,
     {"class Safe { int key; }; template <class U> void unused() { Safe().key; }"}},
    {diag::err_access_ctor, Anywhere, Postpone, nullptr,
     {"class Safe { Safe(); }; template <class U> void unused() { Safe safe; }"}},
    {diag::err_ovl_no_viable_oper, Anywhere, Postpone, nullptr,
     {"struct Cell {}; template <class U> void unused() { Cell cell; cell = 1; }"}},
    {diag::err_typecheck_assign_const, Anywhere, Postpone, nullptr,
     {"const int one = 1; template <class U> void unused() { one = 2; }"}},
    {diag::err_incomplete_member_access, Anywhere, Postpone, nullptr,
     {"struct Later* later; template <class U> void unused() { later->size; }"}},
    {diag::err_lvalue_reference_bind_to_temporary, Anywhere, Postpone, nullptr,
     {"template <class U> void unused() { int& one = 1; }"}},
    {diag::err_no_member, Anywhere, Postpone, memberOfOwnTemplate,
     {"template <class U> struct Vector { void flatten() { this->y = 0; } };"}},

    // Statements
    {diag::warn_return_missing_expr, OutsideHostFunctions, Accept, nullptr,
     {"__device__ int load() { @ return; }", "*p = load();"}},
    {diag::err_parameter_shadow_capture, OutsideHostFunctions, Accept, nullptr,
     {"", "*p = [p](int p) { return p; }(1);"}},
    {diag::err_switch_into_protected_scope, OutsideHostFunctions, Accept, nullptr,
     {"", "switch (*p) { case 0: int one = 1; case 1: break; }"}},
    {diag::err_variable_object_no_init, Anywhere, Mend, listForVariableLength,
     {"void fill(int n) { int cells[n] = {1, n}; cells[1] = 0; }"}},
    {diag::err_requires_positive_value, Anywhere, Accept, nullptr,
     {"", "\n#pragma unroll (-1)\nfor (T i = 0; i < *p; ++i) p[i] = 0;"}},
    {diag::err_pragma_file_or_compound_scope, Anywhere, Accept, nullptr,
     {"void add(int x) { ++x;\n#pragma STDC FP_CONTRACT OFF\n}"}},
    {diag::err_decl_attribute_invalid_on_stmt, Anywhere, Accept, nullptr, {"", "[[maybe_unused]] *p = 0;"}},

    // Declarations
    {diag::err_auto_not_allowed, Anywhere, Mend, autoParameter,
     {"int twice(auto x) { return 2 * x; } int four() { return twice(2); }", "", "", staysUnread}},
    {diag::err_missing_type_specifier, Anywhere, Mend, namesMain, {"main() { return 0; }"}},
    {diag::err_main_arg_wrong, Anywhere, Accept, nullptr, {"int main(unsigned count, char**) { return 0; }"}},
    {diag::err_constexpr_redecl_mismatch, Anywhere, Accept, inSystemHeader, {"", "*p = std::isnan(1.f * *p);"}},
    {diag::err_mismatched_exception_spec, Anywhere, Accept, inSystemHeader,
     {"\n# 1 \"library.h\" 3\nint one(); int one() noexcept;\n# 1 \"main.cu\"\n"}},
    {diag::ext_in_class_initializer_float_type_cxx11, Permissive, Accept, nullptr,
     {"struct Filter { static const float gain = 2; };", "", "-Xcompiler -fpermissive"}},
    {diag::err_member_extra_qualification, Permissive, Accept, nullptr,
     {"struct Filter { int Filter::taps(); };", "", "-Xcompiler -fpermissive"}},
    {diag::err_dangling_member, Anywhere, Accept, nullptr,
     {"struct Holder { const int& x; __device__ Holder(int a) : x(a + 1) { @ } };", "Holder holder(*p);"}},
    {diag::err_alignas_underaligned, Anywhere, Accept, nullptr,
     {"template <class U> struct alignas(sizeof(U)) Pair { double value; };", "Pair<T> pair;"}},
    {diag::err_alignas_missing_on_definition, Anywhere, Accept, nullptr,
     {"struct alignas(16) Later; struct Later {};"}},
    {diag::err_alignas_mismatch, Anywhere, Accept, nullptr,
     {"template <class U> __device__ void stage() { alignas(U) extern __shared__ char bytes[]; @ }",
      "stage<T>(); stage<double>();"}},
    {diag::err_attribute_not_type_attr, Anywhere, Accept, nullptr,
     {"__device__ int [[nodiscard]] answer() { @ return 1; }", "*p = answer();"}},
    {diag::err_attributes_misplaced, Anywhere, Accept, nullptr, {"[[nodiscard]] struct Status {};"}},
    {diag::err_attribute_wrong_decl_type, Anywhere, Accept, nullptr, {"typedef int Wide alignas(16);"}},
    {diag::err_attribute_wrong_decl_type_str, Anywhere, Accept, nullptr,
     {"struct [[noreturn]] Stop {};", "Stop stop;"}},
    {diag::err_mismatched_visibility, Anywhere, Accept, nullptr,
     {R"cu(__attribute__((visibility("hidden"))) void f(); __attribute__((visibility("default"))) void f();)cu"}},
    {diag::err_inline_decl_follows_def, Anywhere, Accept, nullptr,
     {"__device__ int one() { @ return 1; } __device__ __forceinline__ int one();", "*p = one();"}},
    {diag::err_access_decl, Anywhere, Accept, nullptr,
     {"struct Base { int size; }; struct Hidden : private Base { Base::size; };", "*p = Hidden().size;"}},
    {diag::err_standalone_class_nested_name_specifier, Anywhere, Accept, nullptr,
     {"namespace shapes { class Circle; } class shapes::Circle;"}},
    {diag::err_param_default_argument_member_template_redecl, Anywhere, Accept, nullptr,
     {"template <class U> struct Sum { __device__ int add(int); }; template <class U> __device__ int "
      "Sum<U>::add(int step = 1) { @ return step; }",
      "*p = Sum<T>().add(2);"}},
    {diag::err_param_default_argument_template_redecl, Anywhere, Accept, nullptr,
     {"template <class U> __device__ int add(U, int); template <class U> __device__ int add(U x, int step = 1) "
      "{ @ return x; }",
      "*p = add(*p);"}},
    {diag::err_explicit_instantiation_inline, Anywhere, Accept, nullptr,
     {"template <class U> __device__ void add(U) { @ } template __device__ __forceinline__ void add(float);",
      "add(1.f);"}},
    {diag::err_explicit_instantiation_storage_class, Anywhere, Accept, nullptr,
     {"template <class U> __global__ void run(U) { @ } template static __global__ void run(int);"}},
    {diag::err_explicit_instantiation_unqualified_wrong_namespace, Anywhere, Accept, namesClass,
     {"namespace shapes { template <class U> struct Box {}; } using namespace shapes; template struct Box<int>;"}},
    {diag::err_unevaluated_string_invalid_escape_sequence, Anywhere, Accept, nullptr,
     {"", R"cu(static_assert(sizeof(T) == 4, "\033[1mtoo small");)cu"}},
    {diag::err_missing_exception_specification, Anywhere, Accept, inSystemHeader,
     {"\n# 1 \"library.h\" 3\nint one() noexcept; int one();\n# 1 \"main.cu\"\n"}},
});
// clang-format on

}  // namespace

ArrayRef<Leniency> allLeniencies() { return table; }

}  // namespace cudals
