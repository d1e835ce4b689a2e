#include "ember-abbreviations.h"
#include "ember-svg.h"

static void
assert_label(const char *name, const char *room_for, const char *expected)
{
  g_autoptr(GString) svg = g_string_new(NULL);

  g_assert_true(ember_svg_append_name(svg, name, ember_svg_measure(room_for) + 0.01));
  g_assert_cmpstr(svg->str, ==, expected);
}

static void
test_what_goes_first(void)
{
  static const char *const cases[][2] = {
    { "void shop::model::Cart::add(int)", "Cart::add(int)" },
    { "shop::model::ShoppingCart::add(int)", "…add" },
    { "example.org/shop/internal/cart.Add", "cart.Add" },
    { "org.example.shop.service.OrderService.price", "OrderService.price" },
    { "java/util/HashMap.resize", "HashMap.resize" },
    { "parse (/srv/shop/lib/orders.py:31)", "parse" },
    { "▸ std::chrono::steady_clock::now", "▸ steady_clock::now" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_label(cases[i][0], g_str_equal(cases[i][1], "…add") ? "…add_" : cases[i][1],
                 cases[i][1]);
  assert_label("shop::Cart::add", "shop::Cart::add", "shop::Cart::add");
}

static void
test_cut_names_stay_apart(void)
{
  static const char *const names[] = { "handle_incoming_request_read", "handleIncomingRequestWrite",
                                       "handle_incoming_request_close" };
  static const char *const endings[] = { "…read", "…Write", "…close" };

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autoptr(GString) svg = g_string_new(NULL);

    ember_svg_append_name(svg, names[i], 16);
    g_assert_true(g_str_has_prefix(svg->str, "handle"));
    g_assert_true(g_str_has_suffix(svg->str, endings[i]));
    g_assert_cmpfloat(ember_svg_measure(svg->str), <=, 16);
  }
}

static void
test_any_name_gives_text(void)
{
  static const char *const pieces[] = { "a",   "B",  "::",  ".",        "/",         "<",
                                        ">",   "(",  ")",   " ",        "ä",         "▸ ",
                                        "…",   "_",  "'",   "operator", "<method '", "' of '",
                                        "JS:", ":3", ".py", "@@",       "->",        "#" };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (int round = 0; round < 5000; round++) {
    g_autoptr(GString) name = g_string_new(NULL);
    g_auto(GStrv) spellings = NULL;

    for (int left = g_rand_int_range(random, 0, 10); left > 0; left--)
      g_string_append(name, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    spellings = ember_name_abbreviate(name->str);
    g_assert_cmpstr(spellings[0], ==, name->str);
    for (GStrv at = spellings; *at != NULL; at++) {
      g_assert_true(g_utf8_validate(*at, -1, NULL));
      g_assert_true(g_utf8_validate(ember_name_find_ending(*at), -1, NULL));
      g_assert_true(at == spellings || g_utf8_strlen(at[0], -1) < g_utf8_strlen(at[-1], -1));
    }
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/abbreviations/what-goes-first", test_what_goes_first);
  g_test_add_func("/abbreviations/cut-names-stay-apart", test_cut_names_stay_apart);
  g_test_add_func("/abbreviations/any-name-gives-text", test_any_name_gives_text);
  return g_test_run();
}
