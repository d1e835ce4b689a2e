/* Perfetto's traces. Most are written here by field numbers: 8:5 is a number, 23'f' a string, 11{…}
 * a message, and {…} alone a packet. The values of the recording are from a separate script. */
#include "ember-protobuf.h"
#include "ember-test.h"

#include <zstd.h>

#define THREAD "{60{1:1 4{1:7 2:8 5'main'}}}"
#define SLICE(from, to, name) "{8:" #from " 11{9:1 11:1 23'" name "'}}{8:" #to " 11{9:2 11:1}}"

static GString *
encode_fields(const char **text)
{
  GString *out = g_string_new(NULL);

  while (*(*text += strspn(*text, " ")) != '\0' && **text != '}') {
    char *at;
    const guint64 written = g_ascii_strtoull(*text, &at, 10);
    const guint number = MAX(written, 1);

    *text = at + 1;
    if (*at == ':') {
      ember_proto_put_varint(out, number << 3);
      ember_proto_put_varint(out, g_ascii_strtoll(*text, (char **) text, 10));
    } else if (*at == '\'') {
      ember_proto_put_bytes(out, number, (EmberText){ *text, strcspn(*text, "'") });
      *text += strcspn(*text, "'") + 1;
    } else {
      g_autoptr(GString) inner = encode_fields(text);

      ember_proto_put_message(out, number, inner);
      ++*text;
    }
  }
  return out;
}

static GString *
encode(const char *text)
{
  return encode_fields(&text);
}

static EmberProfile *
load(const char *text)
{
  g_autoptr(GString) bytes = encode(text);

  return ember_test_load_bytes(bytes->str, bytes->len);
}

static void
assert_profile(const EmberProfile *profile, const char *event, const char *folded,
               const char *warning)
{
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, event);

  g_assert_cmpstr(profile->format, ==, "perfetto");
  ember_assert_folded(snapshot, folded);
  if (warning != NULL)
    ember_assert_warning(profile, warning);
  else
    ember_assert_no_warnings(profile);
}

static void
assert_stacks(const char *text, const char *folded, const char *warning)
{
  g_autoptr(EmberProfile) profile = load(text);

  assert_profile(profile, NULL, folded, warning);
}

static void
test_recording(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("perfetto/laps.pftrace");
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(profile, "samples");
  g_autoptr(EmberSnapshot) slices = ember_test_snapshot_of_parts(profile, "time", "1");
  g_autofree char *series = ember_test_list_series(profile);

  ember_assert_total(samples, 284);
  ember_assert_self(samples, "(idle)", 205);
  ember_assert_inclusive(slices, "EvaluateScript", 439724747);
  ember_assert_contains(series, "*User Timing");
  ember_assert_contains(series, " lap@4724329344000..4724379305000{");
}

/* The track is described after its use, and the events are out of order. */
static void
test_slices(void)
{
  g_autoptr(EmberProfile) profile =
      load(SLICE(20, 25, "inner") "{8:10 11{9:1 11:1 23'outer' 22'app' 4{10'n' 4:-3} "
                                  "4{10'data' 11{10'ok' 2:1}} 4{10'old' 8{2'k' 3{8'v'}}}}}" THREAD
                                  "{8:40 11{9:2 11:1}}");

  assert_profile(profile, NULL, "outer 25\nouter;inner 5\n", NULL);
  g_assert_cmpstr(profile->parts[0].name, ==, "main 8");
  g_assert_cmpstr(profile->parts[0].samples.details[0], ==,
                  "n: -3\ndata.ok: true\nold.k: v\ncategory: app");
}

static void
test_incremental_state(void)
{
  /* Two sequences use one id for different names, and one of them does so again after a reset. */
  assert_stacks(THREAD "{10:1 13:1 59{11{11:1}} 12{2{1:1 2'a'}}}"
                       "{10:2 13:1 59{11{11:1}} 12{2{1:1 2'b'}}}"
                       "{10:1 13:2 8:0 11{9:1 10:1}}{10:2 13:2 8:1 11{9:1 10:1}}"
                       "{10:1 13:3 8:3 59{11{11:1}} 12{2{1:1 2'c'}} 11{9:1 10:1}}"
                       "{10:1 8:7 11{9:2}}{10:1 8:7 11{9:2}}{10:1 8:7 11{9:2}}",
                "a 1\na;b 2\na;b;c 4\n", NULL);
  assert_stacks(THREAD SLICE(0, 5, "kept") "{10:1 13:1}{10:1 42:1 13:2 8:1 11{9:1 11:1 23'lost'}}",
                "kept 5\n", "depends on one which was lost");
}

static void
test_clocks(void)
{
  /* Clock 64 counts steps of 1,000 ns from 5,000, which is 7,000 on clock 3 and 7,100 on clock 6.
   * A packet without an event advances it, and one with its own clock does not. */
  g_autoptr(EmberProfile) profile =
      load(THREAD "{6{1{1:3 2:0} 1{1:6 2:100}}}"
                  "{10:1 13:1 59{58:64} 6{1{1:3 2:7000} 1{1:64 2:5 3:1 4:1000}}}"
                  "{10:1 8:1 11{9:1 11:1 23'a'}}{10:1 8:2 60{1:9}}"
                  "{10:1 8:9100 58:6 11{9:1 11:1 23'b'}}{10:1 8:9500 58:3 11{9:2 11:1}}"
                  "{10:1 8:1 11{9:2 11:1}}");

  assert_profile(profile, NULL, "a 2500\na;b 500\n", NULL);
  g_assert_cmpint(profile->start_time, ==, 8000);
}

static void
test_marks_and_counters(void)
{
  g_autoptr(EmberProfile) profile = load(
      THREAD SLICE(0, 50, "work") "{60{1:2 3{1:7 2'/bin/app --secret'}}}{60{1:3 5:2 2'Requests'}}"
                                  "{60{1:4 5:2 2'heap' 8{3:3 4:1024 5:1}}}{60{1:5 2'cpu' 8{1:1}}}"
                                  "{8:1 11{9:1 11:3 23'get' 31:4 31:5 12:2 12:9}}"
                                  "{8:9 11{9:2 11:3}}{8:4 11{9:4 11:4 30:1}}"
                                  "{8:5 11{9:3 11:1 22'blink.user_timing' 23'ready'}}"
                                  "{8:6 11{22'old' 23'io' 6{2:98 6:4 18:9}}}"
                                  "{8:8 11{22'old' 23'io' 6{2:101 6:4 18:9}}}");

  assert_profile(profile, NULL, "work 50\n", NULL);
  ember_assert_series(profile, "*User Timing[] ready@5\n"
                               "old[Process 9] io@6..8\n"
                               "Requests[] get@1..9\n"
                               "heap[]bytes 2048@1 3072@4\n");
}

static void
test_without_threads(void)
{
  g_autoptr(EmberProfile) profile = load("{60{1:1 2'Oven'}}" SLICE(3, 9, "bake"));

  assert_profile(profile, NULL, "bake 6\n", NULL);
  g_assert_cmpstr(profile->parts[0].name, ==, "Oven");
}

static void
test_old_writers(void)
{
  assert_stacks("{10:1 41:1 44{1:7 2:8 6:100} 12{2{1:1 2'old'}}}"
                "{10:1 11{1:5 6{1:1 2:66}}}{10:1 11{1:1 23'whole' 6{2:88 3:2}}}"
                "{10:1 11{16:110 6{2:69}}}",
                "old 3000\nold;whole 2000\n", NULL);
}

static void
test_atrace(void)
{
  g_autoptr(EmberProfile) profile =
      load("{1{2{1:10 2:8 3{2'B|7|draw|all\n'}} 2{1:11 2:8 3{2'C|7|queue|3\n'}} "
           "2{1:12 2:8 3{2'S|7|load|1\n'}} 2{1:13 2:9 3{2'F|7|load|1\n'}} "
           "2{1:14 2:8 3{2'hello\n'}} 2{1:30 2:8 3{2'E\n'}}}}");

  assert_profile(profile, NULL, "draw|all 20\n", NULL);
  ember_assert_series(profile, "queue[] 3@11\nMarks[] load@12..13\n");
}

#define STACKS                                                                                     \
  "{10:1 13:1 44{1:7 2:8} 12{5{1:1 2'main'} 5{1:2 2'_ZN4Mill5grindEi'} 17{1:1 2'bin'} "            \
  "17{1:2 2'mill'} 19{1:1 7:1 7:2} 6{1:1 2:1 3:1} 6{1:2 2:2 3:1} 6{1:3 3:1 4:255} "                \
  "7{1:1 2:1 2:2} 7{1:2 2:1 2:3}}}"

static void
test_samples(void)
{
  g_autoptr(EmberProfile) profile =
      load(STACKS "{10:1 8:1 66{2:7 3:8 4:1}}{10:1 8:2 66{2:7 3:8 4:2}}{10:1 66{19{1:1}}}"
                  "{10:1 54{1:1 1:1 2:5 2:5}}");

  assert_profile(profile, NULL, "main;0xff 1\nmain;Mill::grind 3\n", NULL);
  g_assert_cmpstr(ember_test_get_function(profile, "main")->object, ==, "/bin/mill");
  g_assert_cmpint(profile->end_time, ==, 10000);
  assert_stacks(STACKS "{10:1 8:2 66{2:7 3:8 4:2}}"
                       "{61{1'/bin/mill' 3{1:255 2{1'inlined'} 2{1'sift'}}}}",
                "main;sift;inlined 1\n", NULL);
  assert_stacks(STACKS "{10:1 8:2 66{2:7 3:8 4:9}}", "(unknown) 1\n", "does not list");
}

static void
test_weighted_samples(void)
{
  g_autoptr(EmberProfile) profile =
      load(STACKS "{10:1 59{100{2{2'allocated' 3:4 5:1024}}}}"
                  "{10:1 135{1{2:7 3:8} 6:1 11:2}}{10:1 135{1{2:7 3:8} 5{1{1'a'} 1{1'b'}} 11:3}}");

  assert_profile(profile, "samples", "a;b 1\nmain;Mill::grind 1\n", NULL);
  assert_profile(profile, "allocated", "a;b 3072\nmain;Mill::grind 2048\n", NULL);
}

static void
append_packed(GString *trace, guint field, const char *bytes, gsize length)
{
  g_autoptr(GString) packet = g_string_new(NULL);

  ember_proto_put_bytes(packet, field, (EmberText){ bytes, length });
  ember_proto_put_message(trace, 1, packet);
}

static void
test_compressed_packets(void)
{
  g_autoptr(GString) first = encode(THREAD SLICE(0, 5, "zlib"));
  g_autoptr(GString) second = encode(SLICE(5, 7, "zstd"));
  g_autoptr(GZlibCompressor) zlib = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1);
  g_autoptr(GString) trace = g_string_new(NULL);
  char packed[256];
  gsize n_read;
  gsize length;

  g_converter_convert(G_CONVERTER(zlib), first->str, first->len, packed, sizeof packed,
                      G_CONVERTER_INPUT_AT_END, &n_read, &length, NULL);
  append_packed(trace, 50, packed, length);
  length = ZSTD_compress(packed, sizeof packed, second->str, second->len, 1);
  append_packed(trace, 133, packed, length);

  g_autoptr(EmberProfile) whole = ember_test_load_bytes(trace->str, trace->len);
  g_autoptr(EmberProfile) cut = ember_test_load_bytes(trace->str, trace->len - 1);

  assert_profile(whole, NULL, "zlib 5\nzstd 2\n", NULL);
  assert_profile(cut, NULL, "zlib 5\n", "ends early");
  append_packed(trace, 50, "broken", strlen("broken"));

  g_autoptr(EmberProfile) damaged = ember_test_load_bytes(trace->str, trace->len);

  assert_profile(damaged, NULL, "zlib 5\nzstd 2\n", "compressed packets");
}

static void
test_refusals(void)
{
  g_autoptr(GString) heap = encode("{10:1 37{7:1}}");
  g_autoptr(EmberProfile) folded = ember_test_load_text("\nZa;b 1\n");

  ember_assert_bytes_refused(heap->str, heap->len, EMBER_ERROR_UNSUPPORTED, "traceconv profile");
  g_assert_cmpstr(folded->format, ==, "folded");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/perfetto/recording", test_recording);
  g_test_add_func("/perfetto/slices", test_slices);
  g_test_add_func("/perfetto/incremental-state", test_incremental_state);
  g_test_add_func("/perfetto/clocks", test_clocks);
  g_test_add_func("/perfetto/marks-and-counters", test_marks_and_counters);
  g_test_add_func("/perfetto/without-threads", test_without_threads);
  g_test_add_func("/perfetto/old-writers", test_old_writers);
  g_test_add_func("/perfetto/atrace", test_atrace);
  g_test_add_func("/perfetto/samples", test_samples);
  g_test_add_func("/perfetto/weighted-samples", test_weighted_samples);
  g_test_add_func("/perfetto/compressed-packets", test_compressed_packets);
  g_test_add_func("/perfetto/refusals", test_refusals);
  return g_test_run();
}
