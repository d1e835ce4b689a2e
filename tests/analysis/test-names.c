#include "ember-groups.h"
#include "ember-names.h"
#include "ember-renaming.h"
#include "ember-test.h"

typedef const char *const Case[2];

static void
assert_cases(char *(*convert)(const char *name), const Case *cases, gsize n_cases)
{
  for (gsize i = 0; i < n_cases; i++) {
    g_autofree char *converted = convert(cases[i][0]);

    g_assert_cmpstr(converted, ==, cases[i][1]);
  }
}

static void
test_shorten(void)
{
  static const Case cases[] = {
    { "std::vector<int, std::allocator<int> >::push_back(int const&)",
      "std::vector<…>::push_back(…)" },
    { "void std::sort<int*>(int*, int*)", "std::sort<…>(…)" },
    { "Less::operator()(A<B>) const", "Less::operator()(…) const" },
    { "operator<(A const&, A const&)", "operator<(…)" },
    { "bool operator< <char>(S<char>, S<char>)", "operator< <…>(…)" },
    { "Out<T>::operator<<(int)", "Out<…>::operator<<(…)" },
    { "Ptr<T>::operator->() const", "Ptr<…>::operator->() const" },
    { "Call<&A::operator<, int>::run()", "Call<…>::run()" },
    { "Check<(1>2)>::run()", "Check<…>::run()" },
    { "operator new(unsigned long)", "operator new(…)" },
    { "(anonymous namespace)::parse(char*)'2", "(anonymous namespace)::parse(…)'2" },
    { "(below main)", "(below main)" },
    { "Cart->total", "Cart->total" },
    { "<method 'poll' of 'select.epoll' objects>", "<method 'poll' of 'select.epoll' objects>" },
    { "net/http.(*Server).Serve", "net/http.(*Server).Serve" },
    { "<Vec<T> as Drop>::drop", "<Vec<…> as Drop>::drop" },
    { "core::ptr::drop_in_place::<a::B<u8>>", "core::ptr::drop_in_place::<…>" },
    { "core::slice::<impl [T]>::sort", "core::slice::<impl [T]>::sort" },
    { "main::{lambda(std::string)#1}::operator()(int)", "main::{lambda(…)#1}::operator()(…)" },
    { "virtual thunk to Out<char>::~Out()", "virtual thunk to Out<…>::~Out()" },
    { "leaf'void drive<int>(int)'main", "leaf'drive<…>(…)'main" },
    { "auto main::'lambda'(auto)::operator()<int>(auto)",
      "main::'lambda'(auto)::operator()<…>(…)" },
    { "cut<off(int", "cut<off(int" },
  };

  assert_cases(ember_name_shorten, cases, G_N_ELEMENTS(cases));
}

static void
test_overload_keeps_its_arguments(void)
{
  const EmberFunctionInfo overload = { .name =
                                           "Cart<int>::add(std::vector<int> const&, long) const",
                                       .other_name = "Cart<int>::add" };
  g_autofree char *kept = ember_function_shorten_name(&overload);
  g_autofree char *dropped =
      ember_function_shorten_name(&(EmberFunctionInfo){ .name = overload.name });

  g_assert_cmpstr(kept, ==, "Cart<…>::add(std::vector<…> const&, long) const");
  g_assert_cmpstr(dropped, ==, "Cart<…>::add(…) const");
}

static void
test_class_end(void)
{
  g_assert_cmpuint(ember_name_find_class_end("a::B<…>::atom()'c::d"), ==, strlen("a::B<…>"));
  g_assert_cmpuint(ember_name_find_class_end("a.(*B).Serve"), ==, strlen("a.(*B)"));
  g_assert_cmpuint(ember_name_find_class_end("handle_intel.constprop.0"), ==, 0);
  g_assert_cmpuint(ember_name_find_class_end("require::/srv/a.php"), ==, 0);
  g_assert_cmpuint(ember_name_find_class_end("void sort<int>(int)"), ==, 0);
}

static void
test_class(void)
{
  static const Case cases[] = {
    { "main", "" },
    { "f.isra.0", "" },
    { "memcpy@@GLIBC_2.14", "" },
    { "parser::term(std::string const&)'2", "parser" },
    { "Index<std::map<a::b, c> >::add(a::b)", "Index<std::map<a::b, c> >" },
    { "std::pair<a::b, int> ns::make<int>(int)", "ns" },
    { "Key::operator<(ns::Key const&) const", "Key" },
    { "Text::operator std::string() const", "Text" },
    { "operator<<(std::ostream&, ns::Key)", "" },
    { "Shop::run(int)::{lambda(a::b)#1}::operator()(a::b) const", "Shop" },
    { "main::{lambda()#1}::operator()", "" },
    { "(anonymous namespace)::Lexer::next()", "(anonymous namespace)::Lexer" },
    { "JSONEncoder.encode", "JSONEncoder" },
    { "Cart.total /home/user/app.py:12", "Cart" },
    { "Cart.total.<locals>.price", "Cart" },
    { "<method 'poll' of 'select.epoll' objects>", "select.epoll" },
    { "<built-in method builtins.len>", "builtins" },
    { "<module>", "" },
    { "net/http.(*Server).Serve", "net/http.Server" },
    { "github.com/a/b.Parse.func1", "github.com/a/b" },
    { "slices.Sort[go.shape.int]", "slices" },
    { "App\\Cart->total", "App\\Cart" },
    { "php::strlen", "php" },
    { "{closure:/home/user/app.php:4-4}", "" },
    { "shop::Cart::total::{{closure}}::h0123456789abcdef", "shop::Cart" },
    { "<alloc::vec::Vec<T> as core::ops::Drop>::drop", "alloc::vec::Vec<T>" },
    { "JS:~Module.load node:internal/loader:12:3", "Module" },
    { "leaf'void ns::drive<int>(int)", "" },
    { "non-virtual thunk to ns::B::g(int)", "ns::B" },
    { "main._omp_fn.0", "" },
    { "_GLOBAL__sub_I_main.cpp", "" },
    { "operator std::string()", "" },
    { "libfoo.so`ns::A::f(int)", "ns::A" },
    { "core::ptr::drop_in_place::<alloc::string::String>", "core::ptr" },
    { "std::rt::lang_start::<()>::{closure#0}", "std::rt" },
    { "<raw::Table<u8>>::grow::<alloc::Global>", "raw::Table<u8>" },
    { "main.(*Server).Start.gowrap1", "main.Server" },
    { "main.run.deferwrap1", "main" },
    { "main.init.0", "main" },
    { "main.glob..func1", "main" },
    { "py::Cart.total:/usr/lib/python3.12/app.py", "py::Cart" },
    { "py::_find_spec:<frozen importlib._bootstrap>", "py" },
    { "App\\Http\\Kernel->App\\Http\\{closure:/srv/a.php:2-2}", "App\\Http\\Kernel" },
    { "App\\Kernel::{closure:/srv/a.php:2-2}", "App\\Kernel" },
    { "App\\{closure:/srv/a.php:2-2}", "App" },
    { "include::vendor/a.php", "include" },
    { "require_once::/srv/a.php", "require_once" },
    { "void com.x.Foo.bar(int, java.lang.String)", "com.x.Foo" },
    { "Shop::Cart#total", "Shop::Cart" },
    { "Module._extensions..js", "Module._extensions" },
    { "Cart.#total", "Cart" },
    { "php::Random\\Randomizer->getInt", "php::Random\\Randomizer" },
    { "Generic.List`1[System.Int32].Add(!0)", "Generic.List`1[System.Int32]" },
    { "com.x.Foo$$Lambda$14.0x0800.run", "com.x.Foo$$Lambda$14.0x0800" },
    { "git.360.cn/x/y.(*T).Run", "git.360.cn/x/y.T" },
  };

  assert_cases(ember_name_find_class, cases, G_N_ELEMENTS(cases));
}

static void
test_context(void)
{
  static const Case cases[] = {
    { "f'2", "f" },
    { "f(int)'2'g(char)'main", "f(int)" },
    { "foldl'", NULL },
    { "main::'lambda'(int)::operator()(int)", NULL },
    { "Parser<'a>::next", NULL },
    { "<method 'poll' of 'select.epoll' objects>", NULL },
    { "method 'poll' of epoll", NULL },
  };

  assert_cases(ember_name_strip_context, cases, G_N_ELEMENTS(cases));
}

static void
test_build_marks(void)
{
  static const Case cases[] = {
    { "f.isra.0", "f" },
    { "f.constprop.1.part.22'g.cold", "f'g" },
    { "f(int) [clone .isra.0] [clone .cold]", "f(int)" },
    { "a::b::h0123456789abcdef", "a::b" },
    { "JS:*f a.js:1:2", "JS:f a.js:1:2" },
    { "LazyCompile:~f", "JS:f" },
    { "email.part.get", NULL },
    { "water.colder", NULL },
    { "a::hello", NULL },
  };

  assert_cases(ember_name_strip_build_marks, cases, G_N_ELEMENTS(cases));
}

/* As c++filt gives them; Rust's without their hashes. */
static void
test_demangle(void)
{
  static const Case cases[] = {
    { "_ZN4shop4Cart5totalEi", "shop::Cart::total(int)" },
    { "_Z3fooi@plt", "foo(int)@plt" },
    { "_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write" },
    { "_RNvCs1234_7mycrate3foo", "mycrate::foo" },
    { "_Z1fi'2'main'_ZN2ns4evenEi", "f(int)'2'main'ns::even(int)" },
    { "main'_Z1fi", "main'f(int)" },
    { "_Zebra", NULL },
    { "i", NULL },
  };

  assert_cases(ember_name_demangle, cases, G_N_ELEMENTS(cases));
}

static void
test_merging_counts_once(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text("main;JS:~f;JS:*f 3\nmain;g;g'2 4\nmain;_Z1hv 1\n");
  g_autoptr(EmberProfile) merged =
      ember_profile_rename(profile, EMBER_RENAME_MERGE | EMBER_RENAME_DEMANGLE, NULL);
  g_autoptr(EmberProfile) again = ember_profile_rename(merged, EMBER_RENAME_MERGE, NULL);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(merged, NULL);

  ember_assert_costs(snapshot, "JS:f", 3, 3);
  ember_assert_costs(snapshot, "g", 4, 4);
  ember_assert_costs(snapshot, "h()", 1, 1);
  g_assert_true(again == merged);
}

static void
test_group_counts_once_a_stack(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text("A::f;B::g;A::h 5\nA::f 2\nB::g;main 1\n");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberGroups) groups = ember_groups_new(snapshot, EMBER_GROUP_BY_CLASS);
  const EmberGroup *a =
      &groups->groups[groups->group_of[ember_test_find_function(profile, "A::h")]];
  const EmberGroup *b =
      &groups->groups[groups->group_of[ember_test_find_function(profile, "B::g")]];

  g_assert_cmpstr(a->name, ==, "A");
  g_assert_cmpuint(a->n_functions, ==, 2);
  g_assert_cmpint(a->costs.self, ==, 7);
  g_assert_cmpint(a->costs.inclusive, ==, 7);
  g_assert_cmpint(b->costs.inclusive, ==, 6);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/names/shorten", test_shorten);
  g_test_add_func("/names/overload-keeps-its-arguments", test_overload_keeps_its_arguments);
  g_test_add_func("/names/class-end", test_class_end);
  g_test_add_func("/names/class", test_class);
  g_test_add_func("/names/context", test_context);
  g_test_add_func("/names/build-marks", test_build_marks);
  g_test_add_func("/names/demangle", test_demangle);
  g_test_add_func("/names/merging-counts-once", test_merging_counts_once);
  g_test_add_func("/groups/counts-once-a-stack", test_group_counts_once_a_stack);
  return g_test_run();
}
