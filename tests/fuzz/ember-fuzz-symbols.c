/* The targets for the files that a recording's addresses are resolved with. */
#include "ember-fuzz.h"
#include "ember-jit-code.h"
#include "ember-kallsyms.h"
#include "ember-line-table.h"
#include "ember-unwind-table.h"

#define N_LOOKUPS 64U

static void
assert_holds(EmberRange range, guint64 address)
{
  g_assert_cmphex(range.start, <=, address);
  g_assert_cmphex(range.end, >, address);
}

static void
look_up_symbols(EmberSymbolTable *table)
{
  for (guint32 at = 0; at < MIN(table->ranges.length, N_LOOKUPS); at++) {
    const EmberRange wanted = table->ranges.items[at].range;
    EmberRange range;
    const EmberSymbol *symbol = ember_symbol_table_find(table, wanted.start, &range);

    g_assert_true(symbol != NULL || wanted.start >= wanted.end);
    if (symbol != NULL) {
      assert_holds(range, wanted.start);
      g_assert_cmpuint(ember_symbol_table_get_ordinal(table, symbol), <=, table->ranges.length);
    }
  }
}

static void
read_kallsyms(EmberText input)
{
  g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
  g_auto(EmberSymbolTable) table = { 0 };

  ember_kallsyms_parse(input, &table, strings);
  look_up_symbols(&table);
}

/* The seeds have their code just above 0x1000. */
static guint64
choose_address(guint32 *choice)
{
  return 0x1000 + ember_fuzz_choose(choice, 0x200);
}

static void
read_jit_code(EmberText input, guint32 choice)
{
  g_autoptr(EmberJitCode) code = ember_jit_code_new();

  if (!ember_jit_code_add_dump(code, input))
    ember_jit_code_add_map(code, input);
  ember_jit_code_finish(code);
  for (guint i = 0; i < N_LOOKUPS; i++) {
    const guint64 address = choose_address(&choice);
    const char *file = NULL;
    EmberRange range;
    const EmberJitFunction *function = ember_jit_code_find(code, address, i, &range);

    if (function == NULL)
      continue;
    assert_holds(range, address);
    g_assert_nonnull(function->name);
    if (ember_jit_code_find_line(code, function, address - range.start, &file) != 0)
      g_assert_nonnull(file);
  }
}

static void
read_line_table(EmberText input, guint32 choice)
{
  g_autoptr(EmberLineTable) table =
      ember_line_table_new(&(EmberLineSections){ input, input, input }, 0, "/src");

  for (guint i = 0; i < N_LOOKUPS; i++) {
    const char *file = NULL;

    if (ember_line_table_find(table, choose_address(&choice), &file) != 0)
      g_assert_nonnull(file);
    ember_line_table_get_file(table, i);
  }
}

static void
unwind(const EmberUnwindRule *rule, EmberMachine machine, EmberText stack)
{
  EmberRegisters registers = { ember_machine_get_roles(machine), .known = G_MAXUINT64,
                               .stack = stack };

  if (ember_unwind_rule_apply(rule, &registers))
    g_assert_true(registers.known >> registers.roles.program_counter & 1);
}

/* Its symbols, stubs, borders and unwind rules. The entries of DWARF are libdw's to parse. */
static void
read_elf(EmberText input, guint32 choice)
{
  g_autoptr(EmberElf) file = ember_elf_new_take(g_memdup2(input.data, input.length), input.length);
  g_auto(EmberSymbolTable) symbols = { 0 };
  EmberIntervals borders = { 0 };
  EmberStub stub;

  if (file == NULL)
    return;

  g_autoptr(EmberUnwindTable) rules = ember_unwind_table_new(file, NULL, NULL);

  ember_elf_add_symbols(file, &symbols);
  ember_symbol_table_finish(&symbols);
  look_up_symbols(&symbols);
  ember_elf_add_borders(file, &borders);
  ember_intervals_clear(&borders);
  for (guint i = 0; i < N_LOOKUPS; i++) {
    const guint64 address = choose_address(&choice);
    const EmberUnwindRule *rule = ember_unwind_table_find(rules, address);

    if (ember_elf_find_stub(file, address, &stub))
      g_assert_cmphex(stub.range.start, <=, address);
    if (rule != NULL)
      unwind(rule, file->machine, input);
  }
}

gboolean
ember_fuzz_symbols(const char *target, EmberText input, guint32 choice)
{
  if (g_str_equal(target, "kallsyms"))
    read_kallsyms(input);
  else if (g_str_equal(target, "jit-code"))
    read_jit_code(input, choice);
  else if (g_str_equal(target, "line-table"))
    read_line_table(input, choice);
  else if (g_str_equal(target, "elf"))
    read_elf(input, choice);
  else
    return FALSE;
  return TRUE;
}
