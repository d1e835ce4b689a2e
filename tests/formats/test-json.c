/* The JSON adapter, above all where a value falls across two chunks of input. */
#include "ember-json.h"
#include "ember-reader.h"
#include "ember-test.h"

typedef struct {
  EmberStream *stream;
  EmberJson *json;
} Input;

/* @text must last as long as the input. */
static Input
open_text(const char *text)
{
  g_autoptr(GInputStream) bytes = g_memory_input_stream_new_from_data(text, -1, NULL);
  EmberStream *stream = ember_stream_new(bytes, NULL);

  return (Input){ stream, ember_json_new(stream) };
}

static void
close_input(Input *input)
{
  ember_json_free(input->json);
  ember_stream_free(input->stream);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Input, close_input)

#define assert_text(text, literal)                                                                 \
  g_assert_cmpmem((text).data, (text).length, literal, sizeof(literal) - 1)

static void
test_walk(void)
{
  g_auto(Input) in =
      open_text("{\"unread\": {\"a\": [1, {}]}, \"list\": [1.50, \"a\\u0000b\", [2]],"
                " \"record\": {\"n\": \"-12\", \"none\": null}, \"last\": 7}");
  const EmberJsonValue *value;
  EmberText key;

  g_assert_true(ember_json_enter_object(in.json));
  g_assert_true(ember_json_next_member(in.json, &key));
  g_assert_true(ember_json_next_member(in.json, &key));
  assert_text(key, "list");
  g_assert_true(ember_json_enter_array(in.json));
  g_assert_cmpint(ember_json_scaled(ember_json_next_value(in.json), 3, 0), ==, 1500);
  value = ember_json_next_value(in.json);
  assert_text(value->text, "a\0b");
  ember_json_leave(in.json);

  value = ember_json_next_value(in.json);
  g_assert_cmpuint(value->length, ==, 2);
  g_assert_cmpint(ember_json_int(ember_json_get(value, "n"), 0), ==, -12);
  g_assert_cmpint(ember_json_int(ember_json_get(value, "none"), 5), ==, 5);
  g_assert_null(ember_json_get(ember_json_get(value, "absent"), "n"));

  g_assert_true(ember_json_next_member(in.json, &key));
  g_assert_false(ember_json_enter_array(in.json));
  g_assert_false(ember_json_next_member(in.json, &key));
  g_assert_null(ember_json_finish(in.json));
}

/* Records of many sizes, some far larger than a chunk, put a border at every kind of place. */
static void
test_chunk_borders(void)
{
  g_autoptr(GString) text = g_string_new("[");
  const guint n_records = 4000;

  for (guint i = 0; i < n_records; i++) {
    g_string_append_printf(text, "%s{\"k\\u0065y\":\"v\\t%u\",\"numbers\":[", i > 0 ? "," : "", i);
    for (guint n = 0; n < (i % 1000 == 0 ? 20000 : i % 7); n++)
      g_string_append_printf(text, "%s%u", n > 0 ? "," : "", i + n);
    g_string_append_printf(text, "],\"pad\":\"%*s\"}", i % 999 == 0 ? 100000 : (int) i % 13, "");
  }
  g_string_append(text, "]");

  g_auto(Input) in = open_text(text->str);

  g_assert_true(ember_json_enter_array(in.json));
  for (guint i = 0; i < n_records; i++) {
    const EmberJsonValue *record = ember_json_next_value(in.json);
    g_autofree char *expected = g_strdup_printf("v\t%u", i);
    guint n = 0;

    g_assert_true(ember_text_is(ember_json_text(ember_json_get(record, "key")), expected));
    g_assert_cmpuint(ember_json_get(record, "pad")->text.length, ==,
                     i % 999 == 0 ? 100000 : i % 13);
    EMBER_JSON_FOREACH (number, ember_json_get(record, "numbers"))
      g_assert_cmpint(ember_json_int(number, -1), ==, i + n++);
    g_assert_cmpuint(n, ==, i % 1000 == 0 ? 20000 : i % 7);
  }
  g_assert_null(ember_json_next_value(in.json));
  g_assert_null(ember_json_finish(in.json));
}

static void
assert_damage(const char *text, guint n_whole, guint64 offset, const char *words)
{
  g_auto(Input) in = open_text(text);
  guint n_read = 0;

  g_assert_true(ember_json_enter_array(in.json));
  while (ember_json_next_value(in.json) != NULL)
    n_read++;
  g_assert_cmpuint(n_read, ==, n_whole);

  g_autofree char *damage = ember_json_finish(in.json);

  ember_assert_contains(damage, words);
  g_assert_cmpuint(ember_json_get_offset(in.json), ==, offset);
}

static void
test_damage(void)
{
  assert_damage("[1, 2, 34", 2, 9, "ends early");
  assert_damage("[{}, {\"a\": [1]", 1, 14, "ends early");
  assert_damage("[1, 2 ? 3]", 2, 6, "syntax error");
  assert_damage("[1] ?", 1, 4, "syntax error");
}

/* The padding moves each word across the border of a chunk, which is also that of the window. */
static void
test_not_finite(void)
{
  for (int padding = 131000; padding < 131080; padding++) {
    g_autofree char *text = g_strdup_printf(
        "[%*s{\"a\": NaN, \"b\": [-Infinity,Infinity], \"c\": \": NaN\"}, NaN, 7]", padding, "");
    g_auto(Input) in = open_text(text);
    const EmberJsonValue *record;

    g_assert_true(ember_json_enter_array(in.json));
    record = ember_json_next_value(in.json);
    assert_text(ember_json_get(record, "a")->text, "NaN");
    g_assert_cmpuint(ember_json_get(record, "b")->length, ==, 2);
    assert_text(ember_json_get(record, "c")->text, ": NaN");
    g_assert_cmpint(ember_json_int(ember_json_next_value(in.json), -1), ==, -1);
    g_assert_cmpint(ember_json_int(ember_json_next_value(in.json), -1), ==, 7);
    g_assert_null(ember_json_finish(in.json));
  }
  for (guint depth = 64; depth <= 65; depth++) {
    g_autofree char *opening = g_strnfill(depth, '[');
    g_autofree char *text = g_strconcat(opening, "NaN", NULL);

    assert_damage(text, 0, depth == 64 ? 67 : 65, depth == 64 ? "ends early" : "syntax error");
  }
  assert_damage("[NaN, Nan]", 1, 6, "syntax error");
  assert_damage("[1, Infini", 1, 4, "syntax error");
}

/* Writes @value with strings in single quotes, and a container as its length and its contents. */
static void
describe(const EmberJsonValue *value, GString *out)
{
  const char *quote = value->type == EMBER_JSON_STRING ? "'" : "";

  if (value->key.length > 0)
    g_string_append_printf(out, "%.*s:", (int) value->key.length, value->key.data);
  if (value->type == EMBER_JSON_OBJECT || value->type == EMBER_JSON_ARRAY) {
    g_string_append_printf(out, "%u(", value->length);
    EMBER_JSON_FOREACH (child, value)
      describe(child, out);
    g_string_append_c(out, ')');
  } else if (value->text.length > 0) {
    g_string_append_printf(out, "%s%.*s%s", quote, (int) value->text.length, value->text.data,
                           quote);
  }
  g_string_append_c(out, ',');
}

/* Records that are written with ` for ", and what must be made of them; NULL if they are lost. */
static const struct {
  const char *record;
  const char *meaning;
} broken_records[] = {
  { "{`a`: `f(`x`, `y`)`, `k`: 1}", "2(a:'f(\"x\", \"y\")',k:1,)," },
  { "{`k`: 1, `a`: `5` disk`}", "2(k:1,a:'5\" disk',)," },
  { "{`a`: ``x``, `k`: 1}", "2(a:'\"x\"',k:1,)," },
  { "{`a`: `shop\\model\\new.py`, `k`: `\\t`}", "2(a:'shop\\model\\new.py',k:'\t',)," },
  { "{`a`: `C:\\temp\\`, `k`: 1}", "2(a:'C:\\temp\\',k:1,)," },
  { "{`a`: `C:\\users`, `k`: 1}", "2(a:'C:\\users',k:1,)," },
  { "{`a`: `x\ny\\u00e9\\``, `k`: 1}", "2(a:'x\nyé\"',k:1,)," },
  { "{`k`: 1, `C:\\x`: [`a`b`, `c`]}", "2(k:1,C:\\x:2('a\"b','c',),)," },
  { "{, `a`: `x`,, `k`: [1, 2,], }", "2(a:'x',k:2(1,2,),)," },
  { "{`a`: `x` `k`: -nan}", "2(a:'x',k:-nan,)," },
  { ",{`k`: 1},", "1(k:1,)," },
  { "{`k`: 1,5}", NULL },
  { "{`k`: None, `list`: [{`a`: 1}, {`a`: 2}]}", NULL },
  { "{`k`: 1, `a`: `cut\n", NULL },
  { "garbage", NULL },
};

static void
assert_mended(gsize index, int padding)
{
  const char *meaning = broken_records[index].meaning;
  g_autofree char *text = g_strdup_printf("{`list`: [%*s{`k`: 0},%s,{`b`: {}, `k`: 2}], `end`: 7}",
                                          padding, "", broken_records[index].record);
  g_autofree char *expected = g_strdup_printf("1(k:0,),%s2(b:0(),k:2,),", meaning ? meaning : "");
  g_autoptr(GString) found = g_string_new(NULL);
  g_auto(Input) in = open_text(g_strdelimit(text, "`", '"'));
  const EmberJsonValue *record;
  EmberText key;

  g_assert_true(ember_json_enter_object(in.json));
  g_assert_true(ember_json_next_member(in.json, &key));
  g_assert_true(ember_json_enter_array(in.json));
  while ((record = ember_json_next_record(in.json, "k")) != NULL)
    describe(record, found);
  g_assert_cmpstr(found->str, ==, expected);
  g_assert_cmpint(ember_json_int(ember_json_next_value(in.json), 0), ==, 7);
  g_assert_null(ember_json_finish(in.json));
}

/* The padding moves each byte of a record across the border of a chunk, and of the window. */
static void
test_mending(void)
{
  for (gsize i = 0; i < G_N_ELEMENTS(broken_records); i++) {
    assert_mended(i, 0);
    for (int padding = 131000; padding < 131060; padding++)
      assert_mended(i, padding);
  }
}

/* A string that is streamed by itself must not reach the reader before its true end is known. */
static void
test_mending_while_streaming(void)
{
  for (int padding = 16370; padding < 16390; padding++) {
    g_autofree char *text = g_strdup_printf("[%*s\"a\"b\", \"c\"]", padding, "");
    g_auto(Input) in = open_text(text);
    const EmberJsonValue *value;

    g_assert_true(ember_json_enter_array(in.json));
    value = ember_json_next_value(in.json);
    assert_text(value->text, "a\"b");
    value = ember_json_next_value(in.json);
    assert_text(value->text, "c");
  }
}

static void
test_mending_lines(void)
{
  g_autoptr(EmberJson) json = ember_json_new(NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(broken_records); i++) {
    g_autofree char *line = g_strdelimit(g_strdup(broken_records[i].record), "`", '"');
    g_autoptr(GString) found = g_string_new(NULL);
    const EmberJsonValue *value = ember_json_parse_line(json, ember_text(line));

    if (value != NULL)
      describe(value, found);
    g_assert_cmpstr(value != NULL ? found->str : NULL, ==,
                    line[0] == '{' ? broken_records[i].meaning : NULL);
  }
}

static void
test_depth(void)
{
  g_autofree char *opening = g_strnfill(300000, '[');
  g_autofree char *closing = g_strnfill(300000, ']');
  g_autofree char *text = g_strconcat("[", opening, closing, ", 5]", NULL);
  g_autofree char *endless = g_strnfill(3000000, '[');
  g_auto(Input) in = open_text(text);
  g_auto(Input) too_deep = open_text(endless);
  g_autofree char *damage = ember_json_finish(too_deep.json);

  g_assert_true(ember_json_enter_array(in.json));
  g_assert_true(ember_json_next_element(in.json));
  g_assert_cmpint(ember_json_int(ember_json_next_value(in.json), 0), ==, 5);
  ember_assert_contains(damage, "limit");
}

static void
test_lines(void)
{
  static const char *const bad[] = {
    "{\"a\": \"cut", "{\"a\": 1", "{\"a\": x}", "12", "", "{} {}"
  };
  g_autoptr(EmberJson) json = ember_json_new(NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(bad); i++) {
    g_assert_null(ember_json_parse_line(json, ember_text(bad[i])));
    g_assert_cmpint(
        ember_json_int(
            ember_json_get(ember_json_parse_line(json, EMBER_TEXT("{\"x\": NaN, \"a\": 3} ")), "a"),
            0),
        ==, 3);
  }
}

static gboolean
claims_strong(EmberText key, EmberText string)
{
  return ember_text_is(key, "result.type") && ember_text_is(string, "Strong");
}

static gboolean
claims_weak(EmberText key, EmberText string)
{
  return ember_text_is(key, "events") || ember_text_is(key, "[].ph");
}

static const char *
pick(const char *text)
{
  static const EmberFormat strong = { .id = "strong", .claims_member = claims_strong };
  static const EmberFormat weak = { .id = "weak", .claims_member = claims_weak };
  static const EmberFormat *const formats[] = { &strong, &weak };
  g_auto(Input) in = open_text(text);
  const EmberFormat *format = ember_json_pick_format(in.stream, formats, G_N_ELEMENTS(formats));

  g_assert_cmpuint(ember_stream_get_offset(in.stream), ==, 0);
  return format != NULL ? format->id : NULL;
}

static void
test_pick(void)
{
  g_autofree char *late = g_strdup_printf("{\"pad\": \"%*s\", \"events\": []}", 1000000, "");
  g_autofree char *too_late = g_strdup_printf("{%*s\"events\": []}", 64 << 20, "");

  g_assert_cmpstr(pick("{\"events\": [], \"result\": {\"type\": \"Strong\"}}"), ==, "strong");
  g_assert_cmpstr(pick("{\"events\": [], \"result\": {\"type\": \"Other\"}}"), ==, "weak");
  g_assert_cmpstr(pick("[{}, {\"version\": 1}, {\"args\": {\"x\": 1}, \"ph\": \"X\""), ==, "weak");
  g_assert_cmpstr(pick("{\"path\": \"C:\\x\",, \"events\": []}"), ==, "weak");
  g_assert_cmpstr(pick(late), ==, "weak");
  g_assert_null(pick("{\"a\": {\"b\": {\"events\": []}}}"));
  g_assert_null(pick(too_late));
  g_assert_null(pick("main;work 12"));
}

/* Large enough to be parsed in pieces. The border of two records also occurs within strings, within
 * comments and in nested arrays, and some records have flaws. */
static void
test_large_array(void)
{
  static const char *const middles[] = {
    "\"a\\tb\"",         "\"},{\\\"n\\\":\"", "[{\"n\":0},{\"n\":0}]",
    "1 /* },{\"n\": */", "\"C:\\path\"",      "NaN",
  };
  const guint n_records = 150000;

  for (guint kind = 0; kind < G_N_ELEMENTS(middles); kind++) {
    g_autoptr(GString) text = g_string_new("[[");
    g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(gsize));
    const EmberJsonValue *record;

    for (guint i = 0; i < n_records; i++) {
      g_string_append(text, i == n_records * 2 / 3 ? "],[" : i > 0 ? "," : "");
      g_array_append_val(offsets, text->len);
      g_string_append_printf(text, "{\"n\":%u,\"m\":%s,\"s\":\"\\u0041%u\"}", i,
                             i % (kind < 4 ? 3 : 40000) == 1 ? middles[kind] : "0", i);
    }

    g_auto(Input) in = open_text(g_string_append(text, "]]")->str);
    guint n_read = 0;

    g_assert_true(ember_json_enter_array(in.json));
    g_assert_true(ember_json_enter_array(in.json));
    for (; (record = ember_json_next_record(in.json, "n")) != NULL; n_read++) {
      g_assert_cmpint(ember_json_int(ember_json_get(record, "n"), -1), ==, n_read);
      g_assert_true(ember_text_has_prefix(ember_json_get(record, "s")->text, "A"));
      g_assert_cmpuint(ember_json_get_offset(in.json), ==, g_array_index(offsets, gsize, n_read));
    }
    g_assert_cmpuint(n_read, ==, n_records * 2 / 3);

    const EmberJsonValue *rest = ember_json_next_value(in.json);

    g_assert_cmpuint(rest->length, ==, n_records - n_read);
    EMBER_JSON_FOREACH (child, rest) {
      g_assert_cmpint(ember_json_int(ember_json_get(child, "n"), -1), ==, n_read++);
      g_assert_true(ember_text_has_prefix(ember_json_get(child, "s")->text, "A"));
    }
    g_assert_null(ember_json_finish(in.json));
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/json/walk", test_walk);
  g_test_add_func("/json/chunk-borders", test_chunk_borders);
  g_test_add_func("/json/large-array", test_large_array);
  g_test_add_func("/json/damage", test_damage);
  g_test_add_func("/json/not-finite", test_not_finite);
  g_test_add_func("/json/mending", test_mending);
  g_test_add_func("/json/mending/while-streaming", test_mending_while_streaming);
  g_test_add_func("/json/mending/lines", test_mending_lines);
  g_test_add_func("/json/depth", test_depth);
  g_test_add_func("/json/lines", test_lines);
  g_test_add_func("/json/pick", test_pick);
  return g_test_run();
}
