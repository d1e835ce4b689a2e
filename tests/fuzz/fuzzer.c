/* libFuzzer's entry points. `fuzzer --target=NAME` picks the target; without that it lists them. */
#include "ember-fuzz.h"

#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *data, gsize size);
gsize LLVMFuzzerCustomMutator(guint8 *data, gsize size, gsize max_size, guint seed);
gsize LLVMFuzzerMutate(guint8 *data, gsize size, gsize max_size);

static const char *target;

int
LLVMFuzzerInitialize(int *argc, char ***argv)
{
  const char *const option = "--target=";
  g_auto(GStrv) targets = ember_fuzz_list_targets();

  g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  for (int i = 1; i < *argc; i++) {
    if (g_str_has_prefix((*argv)[i], option))
      target = (*argv)[i] + strlen(option);
  }
  if (target != NULL && g_strv_contains((const char *const *) targets, target)) {
    /* Some targets read fixtures, which the tests' helpers find through $G_TEST_SRCDIR. */
    g_test_init(argc, argv, NULL);
    g_log_set_default_handler(g_log_default_handler, NULL);
    return 0;
  }

  for (gsize i = 0; targets[i] != NULL; i++)
    g_print("%s\n", targets[i]);
  exit(target == NULL ? EXIT_SUCCESS : EXIT_FAILURE);
}

int
LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
  ember_fuzz_run(target, data, size);
  return 0;
}

/* Replaces a run of digits. Returns the new size, or 0 if it found none or had no room. */
static gsize
replace_number(guint8 *data, gsize size, gsize max_size, guint32 *choice)
{
  static const char *const numbers[] = {
    "0",
    "1",
    "2",
    "7",
    "-1",
    "0.5",
    "0.0000001",
    "1e400",
    "null",
    "[]",
    "{}",
    "\"\"",
    "2147483647",
    "4294967295",
    "4294967296",
    "9223372036",
    "9223372036854",
    "9223372036854775",
    "4611686018427387904",
    "9223372036854775807",
    "-9223372036854775807",
    "-9223372036854775",
    "18446744073709551615",
  };
  const char *number = numbers[ember_fuzz_choose(choice, G_N_ELEMENTS(numbers))];
  const gsize length = strlen(number);
  gsize start = ember_fuzz_choose(choice, size);
  gsize end;

  while (start < size && !g_ascii_isdigit(data[start]))
    start++;
  end = start;
  while (end < size && (g_ascii_isdigit(data[end]) || data[end] == '.'))
    end++;
  while (start > 0 && (g_ascii_isdigit(data[start - 1]) || data[start - 1] == '.'))
    start--;
  if (end == start || size - (end - start) + length > max_size)
    return 0;

  memmove(data + start + length, data + end, size - end);
  for (gsize i = 0; i < length; i++)
    data[start + i] = number[i];
  return size - (end - start) + length;
}

/* Most changes of single bytes only break the syntax, while the faults that matter hide behind
 * numbers that are well formed and wrong. */
gsize
LLVMFuzzerCustomMutator(guint8 *data, gsize size, gsize max_size, guint seed)
{
  guint32 choice = seed;
  const gsize new_size =
      ember_fuzz_choose(&choice, 3) == 0 ? replace_number(data, size, max_size, &choice) : 0;

  return new_size > 0 ? new_size : LLVMFuzzerMutate(data, size, max_size);
}
