/* The few types that every layer shares: ids, slices of text and the error domain. */
#pragma once

#include <gio/gio.h>
#include <string.h>

/* No function, node, part or event. */
#define EMBER_NONE G_MAXUINT32
/* Node 0 of every tree stands above the outermost frames and is no function. */
#define EMBER_ROOT 0U
/* A time that the profile does not give. */
#define EMBER_NO_TIME G_MININT64

/* Borrowed bytes: not NUL-terminated, not yet known to be UTF-8. A zeroed one is empty. */
typedef struct {
  const char *data;
  gsize length;
} EmberText;

#define EMBER_TEXT(literal) ((EmberText){ "" literal, sizeof(literal) - 1 })

static inline EmberText
ember_text(const char *string)
{
  return (EmberText){ string, string != NULL ? strlen(string) : 0 };
}

static inline EmberText
ember_text_between(const char *start, const char *end)
{
  return (EmberText){ start, (gsize) (end - start) };
}

static inline gboolean
ember_text_has_prefix(EmberText text, const char *prefix)
{
  const gsize length = strlen(prefix);

  return length == 0 || (text.length >= length && memcmp(text.data, prefix, length) == 0);
}

static inline gboolean
ember_text_is(EmberText text, const char *string)
{
  return text.length == strlen(string) && ember_text_has_prefix(text, string);
}

/* The end of @path after its last slash, or all of it if nothing follows that. */
static inline const char *
ember_skip_folders(const char *path)
{
  const char *slash = strrchr(path, '/');

  return slash != NULL && slash[1] != '\0' ? slash + 1 : path;
}

/* As g_malloc0_n() and g_realloc_n(), for an array that will be filled. A large one gets huge
 * pages, which saves most of the page faults. */
gpointer ember_alloc_array(gsize length, gsize cell_size);
gpointer ember_resize_array(gpointer array, gsize length, gsize cell_size);

/* Makes room for element number @length in a plain array that doubles as it grows. */
#define EMBER_RESERVE(array, length, capacity)                                                     \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (G_UNLIKELY((length) >= (capacity))) {                                                      \
      (capacity) = MAX(16, 2 * (length));                                                          \
      (array) = ember_resize_array((array), (capacity), sizeof *(array));                          \
    }                                                                                              \
  }                                                                                                \
  G_STMT_END

/* @value * @numerator / @denominator, rounded towards zero, with no overflow in between. */
static inline gint64
ember_share(gint64 value, gint64 numerator, gint64 denominator)
{
  gint64 product;

  if (!__builtin_mul_overflow(value, numerator, &product))
    return product / denominator;
  return (gint64) ((__int128) value * numerator / denominator);
}

/* What lists sort by: a saving ranks with a cost of the same size. */
static inline gint64
ember_cost_get_size(gint64 cost)
{
  return cost >= 0 ? cost : -MAX(cost, -G_MAXINT64);
}

#define EMBER_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define EMBER_ERROR (ember_error_quark())

typedef enum {
  EMBER_ERROR_UNKNOWN_FORMAT,
  EMBER_ERROR_UNSUPPORTED, /* a format that is recognised but not read */
  EMBER_ERROR_MALFORMED,
  EMBER_ERROR_EMPTY, /* a profile without any cost */
  EMBER_ERROR_LIMIT,
  EMBER_ERROR_OVERFLOW,
  EMBER_ERROR_USAGE, /* the request is wrong, not the file: exit status 2 */
  EMBER_ERROR_TOOL,  /* dot, objdump or perf is missing or failed */
} EmberError;

GQuark ember_error_quark(void);

/* The cores that this process may run on, which under a batch system are not all. */
guint ember_count_cores(void);
