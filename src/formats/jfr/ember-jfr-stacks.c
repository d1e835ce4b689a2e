#include "ember-jfr-stacks.h"

#include "ember-redaction.h"
#include "ember-split.h"
#include "ember-stack-builder.h"

/* In place of a function: a method that the JVM generated, and leaves out of its own traces. */
#define HIDDEN (EMBER_NONE - 1)
/* A server may start a thread for each request. Those beyond this many share a part. */
#define MAX_THREADS 20000U

struct _EmberJfrStacks {
  EmberReader *reader;
  gboolean splits_by_class;
  GHashTable *threads; /* the keys of those with a part of their own */

  /* Scratch. */
  GArray *locations;
  GString *class_name;
  GString *descriptor;
  GString *name;
  GString *whole;
};

EmberJfrStacks *
ember_jfr_stacks_new(EmberReader *reader)
{
  g_auto(GStrv) labels = ember_split_parse(reader->options->split_by);
  EmberJfrStacks *self = g_new(EmberJfrStacks, 1);

  *self = (EmberJfrStacks){
    .reader = reader,
    .splits_by_class = g_strv_contains((const char *const *) labels, EMBER_JFR_CLASS_LABEL),
    .threads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    .locations = g_array_new(FALSE, FALSE, sizeof(guint32)),
    .class_name = g_string_new(NULL),
    .descriptor = g_string_new(NULL),
    .name = g_string_new(NULL),
    .whole = g_string_new(NULL),
  };
  return self;
}

void
ember_jfr_stacks_free(EmberJfrStacks *self)
{
  g_hash_table_unref(self->threads);
  g_array_unref(self->locations);
  g_string_free(self->class_name, TRUE);
  g_string_free(self->descriptor, TRUE);
  g_string_free(self->name, TRUE);
  g_string_free(self->whole, TRUE);
  g_free(self);
}

/* Appends the type at the start of @descriptor as Java writes it, and returns what follows it. */
static const char *
append_type(GString *text, const char *descriptor, gboolean with_package)
{
  static const char *const primitives[128] = {
    ['B'] = "byte", ['C'] = "char", ['D'] = "double", ['F'] = "float",
    ['I'] = "int",  ['J'] = "long", ['S'] = "short",  ['Z'] = "boolean",
  };
  const gsize n_dimensions = strspn(descriptor, "[");
  const char *end = descriptor + n_dimensions;

  if (*end == 'L') {
    const char *name = ++end;

    for (; *end != ';' && *end != '\0'; end++)
      name = *end == '/' && !with_package ? end + 1 : name;
    g_string_append_len(text, name, end - name);
  } else {
    const char *primitive = primitives[*end & 0x7f];

    g_string_append(text, primitive != NULL ? primitive : "?");
  }
  for (gsize i = 0; i < n_dimensions; i++)
    g_string_append(text, "[]");
  return end + (*end != '\0');
}

static void
append_parameters(GString *text, const char *descriptor)
{
  const char *first = descriptor + (*descriptor == '(');

  g_string_append_c(text, '(');
  for (const char *at = first; *at != ')' && *at != '\0';) {
    if (at > first)
      g_string_append(text, ", ");
    at = append_type(text, at, FALSE);
  }
  g_string_append_c(text, ')');
}

static gboolean
is_runtime_class(const char *name)
{
  static const char *const packages[] = {
    "java.", "javax.", "jdk.", "sun.", "com.sun.", "kotlin.", "kotlinx.", "scala.",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(packages); i++) {
    if (g_str_has_prefix(name, packages[i]))
      return TRUE;
  }
  return FALSE;
}

/* A recording has lines but no files. Java puts "shop/Cart$Item" in "shop/Cart.java". */
static EmberText
turn_into_file(GString *class_name)
{
  const gsize length = strcspn(class_name->str, "$");

  if (length == 0 || class_name->str[length - 1] == '/' || strstr(class_name->str, "$$") != NULL)
    return EMBER_TEXT("");
  return ember_text(g_string_append(g_string_truncate(class_name, length), ".java")->str);
}

static EmberText
get_class_name(EmberJfrStacks *self, const EmberJfrChunk *chunk, const EmberJfrStruct *value,
               EmberJfrFieldId id)
{
  EmberJfrStruct class;

  if (ember_jfr_chunk_get_struct(chunk, value, id, &class))
    return ember_jfr_chunk_get_text(chunk, &class, EMBER_JFR_NAME, self->class_name);
  return ember_text(g_string_truncate(self->class_name, 0)->str);
}

static guint32
add_function(EmberJfrStacks *self, const EmberJfrChunk *chunk, const EmberJfrStruct *frame)
{
  EmberFunctionText function = { 0 };
  EmberJfrStruct method;

  if (!ember_jfr_chunk_get_struct(chunk, frame, EMBER_JFR_METHOD, &method))
    return ember_builder_add_function(self->reader->builder, &function);
  if (ember_jfr_get_number(&method, EMBER_JFR_HIDDEN))
    return HIDDEN;

  const EmberText class_name = get_class_name(self, chunk, &method, EMBER_JFR_TYPE);
  const EmberText name = ember_jfr_chunk_get_text(chunk, &method, EMBER_JFR_NAME, self->name);
  const char *descriptor =
      ember_jfr_chunk_get_text(chunk, &method, EMBER_JFR_DESCRIPTOR, self->descriptor).data;

  /* async-profiler gives native code a return type without a name, and its library as the class. */
  if (g_str_has_suffix(descriptor, ")L;") || class_name.length == 0) {
    function.name = name;
    function.object = class_name;
    function.flags =
        g_str_equal(descriptor, "(Lk;)L;") ? EMBER_FUNCTION_KERNEL : EMBER_FUNCTION_NATIVE;
  } else {
    g_strdelimit(g_string_assign(self->whole, class_name.data)->str, "/", '.');
    g_string_append(g_string_append_c(self->whole, '.'), name.data);
    append_parameters(self->whole, descriptor);
    function.name = ember_text(self->whole->str);
    function.file = turn_into_file(self->class_name);
    function.flags = is_runtime_class(self->whole->str) ? EMBER_FUNCTION_LIBRARY : 0;
  }
  return ember_builder_add_function(self->reader->builder, &function);
}

static void
append_location(EmberJfrStacks *self, const EmberJfrChunk *chunk, const EmberJfrStruct *frame)
{
  EmberJfrConstant *method = ember_jfr_chunk_find(chunk, frame, EMBER_JFR_METHOD);
  guint32 function = method != NULL ? method->as[EMBER_JFR_AS_FUNCTION] : EMBER_NONE;
  /* An unknown line is -1, in 32 or in 64 bits. */
  const gint32 line = (gint32) ember_jfr_get_number(frame, EMBER_JFR_LINE_NUMBER);

  if (function == EMBER_NONE)
    function = add_function(self, chunk, frame);
  if (method != NULL)
    method->as[EMBER_JFR_AS_FUNCTION] = function;
  if (function == HIDDEN)
    return;

  const guint32 location = ember_builder_add_location_at(self->reader->builder, function,
                                                         EMBER_TEXT(""), MAX(line, 0), 0);

  g_array_append_val(self->locations, location);
}

static guint32
add_stack(EmberJfrStacks *self, const EmberJfrChunk *chunk, const EmberJfrStruct *event)
{
  EmberBuilder *builder = self->reader->builder;
  const EmberJfrField *frames = NULL;
  guint32 node = EMBER_ROOT;
  EmberJfrStruct stack;
  EmberJfrStruct frame;

  if (ember_jfr_chunk_get_struct(chunk, event, EMBER_JFR_STACK_TRACE, &stack))
    frames = ember_jfr_get_field(&stack, EMBER_JFR_FRAMES);
  if (frames == NULL || !frames->is_array || frames->is_key || frames->type == NULL)
    return EMBER_ROOT;

  EmberJfrCursor cursor = ember_jfr_chunk_open_field(chunk, &stack, EMBER_JFR_FRAMES);

  g_array_set_size(self->locations, 0);
  for (gsize n = ember_jfr_read_count(&cursor); n > 0; n--) {
    ember_jfr_read_struct(&cursor, frames->type, &frame);
    if (cursor.is_broken || (n % 4096 == 0 && !ember_stream_check(self->reader->stream)))
      break;
    append_location(self, chunk, &frame);
  }
  if (ember_jfr_get_number(&stack, EMBER_JFR_TRUNCATED)) {
    const EmberFunctionText root = { EMBER_TEXT("[Truncated]"), .flags = EMBER_FUNCTION_TAG };

    node = ember_builder_add_node(
        builder, node,
        ember_builder_add_location(builder, ember_builder_add_function(builder, &root)));
  }
  for (guint i = self->locations->len; i-- > 0;)
    node = ember_builder_add_node(builder, node, g_array_index(self->locations, guint32, i));
  return node;
}

guint32
ember_jfr_stacks_get_node(EmberJfrStacks *self, const EmberJfrChunk *chunk,
                          const EmberJfrStruct *event)
{
  EmberJfrConstant *stack = ember_jfr_chunk_find(chunk, event, EMBER_JFR_STACK_TRACE);

  if (stack == NULL)
    return EMBER_ROOT;
  if (stack->as[EMBER_JFR_AS_NODE] == EMBER_NONE)
    stack->as[EMBER_JFR_AS_NODE] = add_stack(self, chunk, event);
  return stack->as[EMBER_JFR_AS_NODE];
}

/* A part that is no single thread. Such names are not translated, as --parts matches them. */
static guint32
add_shared_part(EmberJfrStacks *self, const char *name)
{
  EmberBuilder *builder = self->reader->builder;
  const guint32 part = ember_builder_add_part(builder, ember_text(name));

  ember_builder_get_part(builder, part)->name = ember_builder_intern(builder, ember_text(name));
  return part;
}

static guint32
add_class_part(EmberJfrStacks *self, const EmberJfrChunk *chunk, const EmberJfrStruct *event,
               EmberJfrFieldId id)
{
  const EmberText name = get_class_name(self, chunk, event, id);

  g_string_truncate(self->whole, 0);
  if (name.data[0] == '[')
    append_type(self->whole, name.data, TRUE);
  else
    g_string_append(self->whole, name.data[0] != '\0' ? name.data : "no class");
  return add_shared_part(self, g_strdelimit(self->whole->str, "/", '.'));
}

static guint32
add_thread_part(EmberJfrStacks *self, const EmberJfrChunk *chunk, const EmberJfrStruct *event,
                EmberJfrFieldId id)
{
  EmberBuilder *builder = self->reader->builder;
  EmberJfrStruct thread;
  EmberText name;

  if (!ember_jfr_chunk_get_struct(chunk, event, id, &thread))
    return add_shared_part(self, "unknown thread");
  name = ember_jfr_chunk_get_text(chunk, &thread, EMBER_JFR_JAVA_NAME, self->name);
  if (name.length == 0 && ember_jfr_get_number(&thread, EMBER_JFR_VIRTUAL))
    return add_shared_part(self, "virtual threads");
  if (name.length == 0)
    name = ember_jfr_chunk_get_text(chunk, &thread, EMBER_JFR_OS_NAME, self->name);

  /* The system uses its ids again, and only Java threads have one of the JVM's. */
  const gint64 system_id = ember_jfr_get_number(&thread, EMBER_JFR_OS_THREAD_ID);
  const gint64 java_id = ember_jfr_get_number(&thread, EMBER_JFR_JAVA_THREAD_ID);
  g_autofree char *key =
      g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT, chunk->pid,
                      system_id, java_id);

  if (g_hash_table_size(self->threads) >= MAX_THREADS && !g_hash_table_contains(self->threads, key))
    return add_shared_part(self, "other threads");

  const guint32 part = ember_builder_add_part(builder, ember_text(key));
  EmberPartInfo *info = ember_builder_get_part(builder, part);

  g_hash_table_add(self->threads, g_steal_pointer(&key));
  info->name = info->thread_name = ember_builder_intern(builder, name);
  if (info->process_name[0] == '\0') {
    g_autofree char *program =
        ember_command_get_program(ember_builder_get_profile(builder)->command);

    info->process_name = ember_builder_intern(builder, ember_text(program));
  }
  info->pid = chunk->pid;
  info->thread = system_id;
  return part;
}

guint32
ember_jfr_stacks_get_part(EmberJfrStacks *self, const EmberJfrChunk *chunk,
                          const EmberJfrStruct *event, EmberJfrFieldId class_field)
{
  const EmberJfrFieldId thread_field = ember_jfr_get_field(event, EMBER_JFR_SAMPLED_THREAD) != NULL
                                           ? EMBER_JFR_SAMPLED_THREAD
                                           : EMBER_JFR_EVENT_THREAD;
  const EmberJfrFieldId id = self->splits_by_class ? class_field : thread_field;
  EmberJfrConstant *constant = ember_jfr_chunk_find(chunk, event, id);
  guint32 part = constant != NULL ? constant->as[EMBER_JFR_AS_PART] : EMBER_NONE;

  if (part == EMBER_NONE)
    part = (self->splits_by_class ? add_class_part : add_thread_part)(self, chunk, event, id);
  if (constant != NULL)
    constant->as[EMBER_JFR_AS_PART] = part;
  return part;
}
