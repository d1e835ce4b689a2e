/* The costs of the recordings are those that `go tool pprof -top` gives. */
#include "ember-pprof-fields.h"
#include "ember-protobuf.h"
#include "ember-test.h"

#define MS G_GINT64_CONSTANT(1000000)

/* Appends a message of numbers: pairs of field and value, up to a 0. */
static void
put_record(GString *out, guint number, const guint64 *pairs)
{
  g_autoptr(GString) message = g_string_new(NULL);

  for (; pairs[0] != 0; pairs += 2) {
    ember_proto_put_varint(message, pairs[0] << 3);
    ember_proto_put_varint(message, pairs[1]);
  }
  ember_proto_put_message(out, number, message);
}

#define PUT(out, number, ...) put_record((out), (number), (const guint64[]){ __VA_ARGS__, 0 })

static void
put_location(GString *out, guint64 id, guint64 function)
{
  g_autoptr(GString) message = g_string_new(NULL);

  ember_proto_put_number(message, RECORD_ID, id);
  PUT(message, LOCATION_LINE, LINE_FUNCTION, function);
  ember_proto_put_message(out, PROFILE_LOCATION, message);
}

/* A profile with one sample type, string 1 in the unit of string 2. Each string from the third on
 * also names a function and a location, both with its index as their id. */
static GString *
new_profile(const char *strings)
{
  g_auto(GStrv) words = g_strsplit(strings, ",", -1);
  GString *out = g_string_new(NULL);

  PUT(out, PROFILE_SAMPLE_TYPE, VALUE_TYPE_NAME, 1, VALUE_TYPE_UNIT, 2);
  ember_proto_put_bytes(out, PROFILE_STRING, EMBER_TEXT(""));
  for (guint i = 1; words[i - 1] != NULL; i++) {
    ember_proto_put_bytes(out, PROFILE_STRING, ember_text(words[i - 1]));
    if (i >= 3) {
      PUT(out, PROFILE_FUNCTION, RECORD_ID, i, FUNCTION_NAME, i);
      put_location(out, i, i);
    }
  }
  return out;
}

static EmberProfile *
load(const GString *bytes)
{
  return ember_test_load_bytes(bytes->str, bytes->len);
}

static void
test_recorded_cpu(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("pprof/cpu.pb.gz");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(profile, "samples");
  const EmberFunctionInfo *rotate = ember_test_get_function(profile, "main.rotate");

  ember_assert_no_warnings(profile);
  g_assert_cmpstr(profile->events[profile->default_event].name, ==, "cpu");
  g_assert_cmpstr(profile->events[profile->default_event].unit, ==, "ns");
  ember_assert_total(snapshot, 480 * MS);
  ember_assert_total(samples, 48);
  ember_assert_costs(snapshot, "main.fib", 240 * MS, 240 * MS);
  ember_assert_costs(snapshot, "main.mix", 80 * MS, 240 * MS);
  ember_assert_costs(snapshot, "main.rotate", 160 * MS, 160 * MS);
  g_assert_true(rotate->flags & EMBER_FUNCTION_INLINED);
  g_assert_cmpstr(rotate->file, ==, "./spin.go");
  g_assert_cmpstr(rotate->object, ==, "/home/user/demo/spin/spin-go");
  g_assert_true(profile->features & EMBER_HAS_LINES);
}

static void
test_recorded_heap(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("pprof/heap.pb.gz");
  g_autoptr(EmberSnapshot) in_use = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) objects = ember_test_snapshot(profile, "alloc_objects");

  g_assert_cmpuint(profile->n_events, ==, 4);
  g_assert_cmpstr(profile->events[profile->default_event].unit, ==, "bytes");
  ember_assert_total(in_use, 106368);
  ember_assert_self(in_use, "main.fill", 105472);
  ember_assert_total(objects, 166);
  ember_assert_self(objects, "main.fill", 158);
}

static void
test_split_by_label(void)
{
  EmberLoadOptions options = { .split_by = "job" };
  g_autoptr(EmberProfile) profile = ember_test_load_with("pprof/cpu.pb.gz", &options);
  g_autoptr(EmberSnapshot) mix = ember_test_snapshot_of_parts(profile, NULL, "job=mix");
  g_autoptr(EmberSnapshot) rest = ember_test_snapshot_of_parts(profile, NULL, "no job");
  g_autoptr(GBytes) bytes = ember_test_read("pprof/cpu.pb.gz");
  g_autoptr(GError) error = NULL;
  const EmberNote *last = &g_array_index(profile->notes, EmberNote, profile->notes->len - 1);

  g_assert_cmpuint(profile->n_parts, ==, 3);
  ember_assert_total(mix, 180 * MS);
  ember_assert_total(rest, 60 * MS);
  g_assert_cmpstr(last->name, ==, EMBER_NOTE_LABEL);
  g_assert_cmpstr(last->value, ==, "job");

  options.split_by = "thread";
  g_assert_null(ember_load_bytes("input", bytes, &options, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_USAGE);
  ember_assert_contains(error->message, "Its labels are: job.");
}

static void
test_default_type_and_units(void)
{
  g_autoptr(GString) bytes = new_profile("wall,milliseconds,main,cpu,count");
  g_autoptr(EmberProfile) by_order = NULL;
  g_autoptr(EmberProfile) by_name = NULL;

  PUT(bytes, PROFILE_SAMPLE_TYPE, VALUE_TYPE_NAME, 4, VALUE_TYPE_UNIT, 5);
  PUT(bytes, PROFILE_SAMPLE_TYPE, VALUE_TYPE_NAME, 4, VALUE_TYPE_UNIT, 5);
  PUT(bytes, PROFILE_SAMPLE, SAMPLE_LOCATION, 3, SAMPLE_VALUE, 2, SAMPLE_VALUE, -3, SAMPLE_VALUE,
      4);
  by_order = load(bytes);
  ember_proto_put_number(bytes, PROFILE_DEFAULT_TYPE, 1);
  by_name = load(bytes);

  g_assert_cmpuint(by_order->default_event, ==, 2);
  g_assert_cmpuint(by_name->default_event, ==, 0);
  g_assert_cmpint(by_name->parts[0].totals[0], ==, 2 * MS);
  g_assert_cmpint(by_name->parts[0].totals[1], ==, -3);
  g_assert_cmpint(by_name->parts[0].totals[2], ==, 4);
}

static void
test_unsymbolised(void)
{
  g_autoptr(GString) bytes = new_profile("samples,count,/bin/app");
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberSnapshot) snapshot = NULL;

  PUT(bytes, PROFILE_SAMPLE, SAMPLE_LOCATION, G_MAXUINT64, SAMPLE_VALUE, 5);
  PUT(bytes, PROFILE_SAMPLE, SAMPLE_VALUE, 2);
  PUT(bytes, PROFILE_LOCATION, RECORD_ID, G_MAXUINT64, LOCATION_MAPPING, 77, LOCATION_ADDRESS,
      0x55001234);
  PUT(bytes, PROFILE_MAPPING, RECORD_ID, 77, MAPPING_START, 0x55001000, MAPPING_LIMIT, 0x55002000,
      MAPPING_OFFSET, 0x3000, MAPPING_FILE, 3);
  /* Fields of the future, in both fixed widths. */
  g_string_append(bytes, "\xa1\x06"
                         "12345678\xa5\x06"
                         "1234");
  profile = load(bytes);
  snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_folded(snapshot, "(unknown) 2\n0x55001234 5\n");
  g_assert_cmpstr(ember_test_get_function(profile, "0x55001234")->object, ==, "/bin/app");
  g_assert_cmpuint(profile->locations[profile->nodes.nodes[1].key].address, ==, 0x3234);
}

static void
test_drop_frames(void)
{
  g_autoptr(GString) bytes =
      new_profile("samples,count,main,.malloc(int),brk,mallopt,xmalloc,mall.*,mallopt");
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberSnapshot) snapshot = NULL;

  PUT(bytes, PROFILE_SAMPLE, 1, 5, 1, 4, 1, 3, SAMPLE_VALUE, 1);
  PUT(bytes, PROFILE_SAMPLE, 1, 5, 1, 6, 1, 3, SAMPLE_VALUE, 2);
  PUT(bytes, PROFILE_SAMPLE, 1, 7, 1, 3, SAMPLE_VALUE, 4);
  PUT(bytes, PROFILE_SAMPLE, 1, 5, 1, 4, SAMPLE_VALUE, 8);
  ember_proto_put_number(bytes, PROFILE_DROP_FRAMES, 8);
  ember_proto_put_number(bytes, PROFILE_KEEP_FRAMES, 9);
  profile = load(bytes);
  snapshot = ember_test_snapshot(profile, NULL);
  ember_assert_folded(snapshot, ".malloc(int);brk 8\nmain 1\nmain;mallopt;brk 2\nmain;xmalloc 4\n");
}

static void
test_unusable_pattern(gconstpointer pattern)
{
  g_autofree char *strings = g_strconcat(
      "samples,count,main,aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!,", pattern, NULL);
  g_autoptr(GString) bytes = new_profile(strings);
  g_autoptr(EmberProfile) profile = NULL;

  PUT(bytes, PROFILE_SAMPLE, 1, 4, 1, 3, SAMPLE_VALUE, 1);
  ember_proto_put_number(bytes, PROFILE_DROP_FRAMES, 5);
  profile = load(bytes);
  ember_assert_warning(profile, "frames to drop cannot be used");
}

static void
test_dangling_references(void)
{
  g_autoptr(GString) bytes = new_profile("samples,count,main");
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberSnapshot) snapshot = NULL;

  put_location(bytes, 20, 999);
  put_location(bytes, 21, 21);
  put_location(bytes, 3, 21);
  PUT(bytes, PROFILE_FUNCTION, RECORD_ID, 21, FUNCTION_NAME, G_MAXUINT64);
  PUT(bytes, PROFILE_SAMPLE, 1, 999, 1, 3, SAMPLE_VALUE, 1);
  PUT(bytes, PROFILE_SAMPLE, 1, 20, 1, 3, SAMPLE_VALUE, 2);
  PUT(bytes, PROFILE_SAMPLE, 1, 21, 1, 3, SAMPLE_VALUE, 4);
  PUT(bytes, PROFILE_SAMPLE, 1, 3, SAMPLE_VALUE, 8, SAMPLE_VALUE, 100);
  g_string_append(bytes, "\x12\xff\xff\xff\xff\x0f");
  profile = load(bytes);
  snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_folded(snapshot, "main 8\nmain;(unknown) 7\n");
  ember_assert_warning(profile, "location that is missing");
  ember_assert_warning(profile, "function that is missing");
  ember_assert_warning(profile, "missing from the table of strings");
  ember_assert_warning(profile, "no id of its own");
  ember_assert_warning(profile, "2 values for 1 sample types");
  ember_assert_warning(profile, "the last 6 bytes were skipped");
}

static void
test_refusals(void)
{
  g_autoptr(GString) bytes = new_profile("wall,seconds,main");

  ember_assert_bytes_refused(bytes->str, bytes->len, EMBER_ERROR_EMPTY, "(pprof)");
  PUT(bytes, PROFILE_SAMPLE, SAMPLE_LOCATION, 3, SAMPLE_VALUE, 10000000000);
  ember_assert_bytes_refused(bytes->str, bytes->len, EMBER_ERROR_OVERFLOW, "64 bits");
  ember_proto_put_number(bytes, PROFILE_TIME, 1);
  ember_proto_put_number(bytes, PROFILE_TIME, 2);
  ember_assert_bytes_refused(bytes->str, bytes->len, EMBER_ERROR_MALFORMED, "run together");
}

static void
test_units_scale(void)
{
  static const struct {
    const char *strings;
    const char *unit;
    gint64 total;
  } cases[] = {
    { "space,kilobytes,f", "bytes", 3072 },
    { "space,MB,f", "bytes", 3 << 20 },
    { "wall,Seconds,f", "ns", 3000 * MS },
    { "wall,hrs,f", "ns", 10800000 * MS },
    { "wall,μs,f", "ns", 3000 },
    { "size,widgets,f", "widgets", 3 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GString) bytes = new_profile(cases[i].strings);
    g_autoptr(EmberProfile) profile = NULL;

    PUT(bytes, PROFILE_SAMPLE, SAMPLE_LOCATION, 3, SAMPLE_VALUE, 3);
    profile = load(bytes);
    g_assert_cmpstr(profile->events[0].unit, ==, cases[i].unit);
    g_assert_cmpint(profile->parts[0].totals[0], ==, cases[i].total);
  }
}

static void
test_baseline(void)
{
  g_autoptr(GString) bytes = new_profile("cpu,nanoseconds,price,pprof::base,true");
  g_autoptr(GString) sample = g_string_new(NULL);
  g_autoptr(EmberProfile) profile = NULL;

  PUT(bytes, PROFILE_SAMPLE, SAMPLE_LOCATION, 3, SAMPLE_VALUE, 130);
  ember_proto_put_number(sample, SAMPLE_LOCATION, 3);
  ember_proto_put_number(sample, SAMPLE_VALUE, (guint64) -100);
  PUT(sample, SAMPLE_LABEL, LABEL_KEY, 4, LABEL_STRING, 5);
  ember_proto_put_message(bytes, PROFILE_SAMPLE, sample);
  profile = load(bytes);
  g_assert_true(profile->features & EMBER_HAS_BASELINE);
  g_assert_true(profile->parts[0].starts_inactive);
  for (guint32 run = 0; run < 2; run++) {
    g_assert_cmpuint(profile->parts[run].run, ==, run);
    g_assert_cmpint(profile->parts[run].totals[0], ==, run == 0 ? 100 : 130);
  }
}

static void
test_run_together_without_times(void)
{
  g_autoptr(GString) bytes = new_profile("cpu,nanoseconds,price");

  PUT(bytes, PROFILE_SAMPLE, SAMPLE_LOCATION, 3, SAMPLE_VALUE, 130);
  g_string_append_len(bytes, bytes->str, (gssize) bytes->len);
  ember_assert_bytes_refused(bytes->str, bytes->len, EMBER_ERROR_MALFORMED, "run together");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/pprof/recorded/cpu", test_recorded_cpu);
  g_test_add_func("/pprof/recorded/heap", test_recorded_heap);
  g_test_add_func("/pprof/split-by-label", test_split_by_label);
  g_test_add_func("/pprof/default-type-and-units", test_default_type_and_units);
  g_test_add_func("/pprof/unsymbolised", test_unsymbolised);
  g_test_add_func("/pprof/drop-frames", test_drop_frames);
  g_test_add_data_func("/pprof/invalid-pattern", "(a", test_unusable_pattern);
  g_test_add_data_func("/pprof/endless-pattern", "(a|aa)+", test_unusable_pattern);
  g_test_add_func("/pprof/dangling-references", test_dangling_references);
  g_test_add_func("/pprof/refusals", test_refusals);
  g_test_add_func("/pprof/units-scale", test_units_scale);
  g_test_add_func("/pprof/baseline", test_baseline);
  g_test_add_func("/pprof/run-together-without-times", test_run_together_without_times);
  return g_test_run();
}
