/* The part of Python's marshal encoding that profiles use: scalars, tuples of scalars, and the
 * heads of larger containers, which the caller walks itself. */
#pragma once

#include "ember-reader.h"

typedef enum {
  EMBER_MARSHAL_BROKEN, /* the input ended, or holds something that no profile has */
  EMBER_MARSHAL_CONSTANT,
  EMBER_MARSHAL_INTEGER,
  EMBER_MARSHAL_REAL,
  EMBER_MARSHAL_STRING,     /* also a code object, as "<code object>" */
  EMBER_MARSHAL_TUPLE,      /* with its items */
  EMBER_MARSHAL_OPEN_TUPLE, /* its items follow */
  EMBER_MARSHAL_DICT,       /* keys and values follow, up to an EMBER_MARSHAL_DICT_END */
  EMBER_MARSHAL_DICT_END,
} EmberMarshalType;

typedef struct {
  EmberMarshalType type;
  guint32 length; /* of a tuple */
  union {
    gint64 integer;
    double real;
    const char *string;
    guint first_item;
  };
} EmberMarshalValue;

typedef struct _EmberMarshal EmberMarshal;

/* Strings are interned in the reader's builder. */
EmberMarshal *ember_marshal_new(EmberReader *reader);
void ember_marshal_free(EmberMarshal *self);

/* The next value; a tuple must hold only scalars. */
EmberMarshalValue ember_marshal_read(EmberMarshal *self);
/* The same, but a tuple is left open. */
EmberMarshalValue ember_marshal_read_head(EmberMarshal *self);
EmberMarshalValue ember_marshal_get_item(const EmberMarshal *self, EmberMarshalValue tuple,
                                         guint32 index);

/* Whether a read has run into the end of the input. */
gboolean ember_marshal_was_cut(const EmberMarshal *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberMarshal, ember_marshal_free)
