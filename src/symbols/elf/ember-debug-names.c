#include "ember-debug-names.h"

#include <dwarf.h>

/* Of references that are followed, and of scopes. A damaged file may have circles. */
#define MAX_STEPS 16U

typedef struct {
  Dwarf_Die die;
  guint ordinal; /* among the classes without a name beside it, from 1 */
} Scope;

static gboolean
follow(Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;
  Dwarf_Die target;

  if (dwarf_formref_die(dwarf_attr(die, name, &attribute), &target) == NULL)
    return FALSE;
  *die = target;
  return TRUE;
}

/* The entry that stands inside the function's class or namespace. */
static Dwarf_Die
find_declaration(Dwarf_Die die)
{
  for (guint step = 0; step < MAX_STEPS; step++) {
    if (!follow(&die, DW_AT_abstract_origin) && !follow(&die, DW_AT_specification))
      break;
  }
  return die;
}

static gboolean
is_class(Dwarf_Die *die)
{
  const int tag = dwarf_tag(die);

  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

/* GCC calls the class of a lambda "<lambda(int)>" or nothing. */
static gboolean
is_unnamed_class(Dwarf_Die *die)
{
  const char *name = is_class(die) ? dwarf_diename(die) : "";

  return name == NULL || name[0] == '<';
}

/* Lists the entries around @target, outermost first, and returns their number. An entry does not
 * know its parent, so this goes down from the unit, each time into the last that starts before it.
 */
static guint
list_scopes(Dwarf_Die target, Scope scopes[MAX_STEPS])
{
  Dwarf_Die at;
  guint length = 0;
  guint ordinal = 0;

  if (dwarf_diecu(&target, &at, NULL, NULL) == NULL)
    return 0;
  while (length < MAX_STEPS && dwarf_child(&at, &at) == 0) {
    Dwarf_Die next;

    /* Only the classes of a function or a class are counted: a unit has very many entries. */
    for (ordinal += length > 0 && is_unnamed_class(&at);
         dwarf_siblingof(&at, &next) == 0 && (char *) next.addr <= (char *) target.addr; at = next)
      ordinal += length > 0 && is_unnamed_class(&next);
    if (at.addr == target.addr)
      return length;
    scopes[length++] = (Scope){ at, MAX(ordinal, 1) };
    /* A block is not in the name, so its lambdas must not count from the same number again. */
    ordinal = dwarf_tag(&at) == DW_TAG_lexical_block ? ordinal : 0;
  }
  return 0;
}

void
ember_debug_find_placed_scope(const Dwarf_Die *function, Dwarf_Die *placed)
{
  Scope scopes[MAX_STEPS];

  for (guint length = list_scopes(find_declaration(*function), scopes); length > 0; length--) {
    if (dwarf_hasattr_integrate(&scopes[length - 1].die, DW_AT_decl_file)) {
      *placed = scopes[length - 1].die;
      return;
    }
  }
}

static void
append_scope(GString *text, Scope *scope, gboolean holds_call_operator)
{
  const char *name = dwarf_diename(&scope->die);

  if (is_unnamed_class(&scope->die))
    g_string_append_printf(
        text, holds_call_operator ? "{lambda#%u}::" : "{unnamed type#%u}::", scope->ordinal);
  else if (name != NULL)
    g_string_append_printf(text, "%s::", name);
  else if (dwarf_tag(&scope->die) == DW_TAG_namespace)
    g_string_append(text, "(anonymous namespace)::");
}

/* Close to how a demangler writes it, but without the type's own scopes. */
static void
append_type(GString *text, Dwarf_Die die)
{
  const gsize start = text->len;

  for (guint step = 0; step < MAX_STEPS; step++) {
    if (!follow(&die, DW_AT_type))
      break;

    const int tag = dwarf_tag(&die);
    const char *name = dwarf_diename(&die);

    if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type) {
      g_string_insert(text, (gssize) start, tag == DW_TAG_pointer_type ? "*" : "&");
    } else if (tag == DW_TAG_rvalue_reference_type) {
      g_string_insert(text, (gssize) start, "&&");
    } else if (tag == DW_TAG_const_type && step > 0) {
      g_string_insert(text, (gssize) start, " const");
    } else if (name != NULL || is_class(&die)) {
      g_string_insert(text, (gssize) start, name != NULL ? name : "{unnamed type}");
      return;
    }
  }
  g_string_insert(text, (gssize) start, "void");
}

static void
append_parameters(GString *text, Dwarf_Die *declaration)
{
  const char *separator = "";
  Dwarf_Die child;

  g_string_append_c(text, '(');
  for (int status = dwarf_child(declaration, &child); status == 0;
       status = dwarf_siblingof(&child, &child)) {
    if (dwarf_tag(&child) == DW_TAG_formal_parameter && !dwarf_hasattr(&child, DW_AT_artificial)) {
      append_type(g_string_append(text, separator), child);
      separator = ", ";
    }
  }
  g_string_append_c(text, ')');
}

char *
ember_debug_get_qualified_name(const Dwarf_Die *function, char **signature)
{
  Dwarf_Die declaration = find_declaration(*function);
  const char *own_name = dwarf_diename(&declaration);
  GString *text = g_string_new(NULL);
  Scope scopes[MAX_STEPS];
  const guint length = list_scopes(declaration, scopes);
  char *name;

  own_name = own_name != NULL ? own_name : "";
  for (guint i = 0; i < length; i++)
    append_scope(text, &scopes[i], i + 1 < length || g_str_has_prefix(own_name, "operator()"));
  name = g_strdup(g_string_append(text, own_name)->str);
  append_parameters(text, &declaration);
  *signature = g_string_free(text, FALSE);
  return name;
}
