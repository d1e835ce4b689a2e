/* One record of a Sysprof capture, which Sysprof calls a frame, and the reading of its fields. */
#pragma once

#include "ember-basics.h"

#define EMBER_SYSPROF_FRAME_HEADER_BYTES 24U

typedef enum {
  EMBER_SYSPROF_SAMPLE = 2,
  EMBER_SYSPROF_MAP = 3,
  EMBER_SYSPROF_PROCESS = 4,
  EMBER_SYSPROF_FORK = 5,
  EMBER_SYSPROF_JIT_NAMES = 7,
  EMBER_SYSPROF_COUNTERS_DEFINED = 8,
  EMBER_SYSPROF_COUNTERS_SET = 9,
  EMBER_SYSPROF_MARK = 10,
  EMBER_SYSPROF_METADATA = 11,
  EMBER_SYSPROF_LOG = 12,
  EMBER_SYSPROF_FILE_CHUNK = 13,
  EMBER_SYSPROF_ALLOCATION = 14,
} EmberSysprofType;

/* Whose code an address is in. */
typedef enum {
  EMBER_SYSPROF_IN_USER,
  EMBER_SYSPROF_IN_KERNEL,
  EMBER_SYSPROF_IN_GUEST, /* or in the hypervisor */
} EmberSysprofContext;

/* Fields are taken off the front of its body. Past the end they are empty, and it is marked. */
typedef struct {
  EmberText body;
  gboolean is_big_endian;
  gboolean overran;
  EmberSysprofType type;
  guint32 pid; /* G_MAXUINT32 if it is about no process */
  gint64 time;
} EmberSysprofFrame;

static inline EmberText
ember_sysprof_take(EmberSysprofFrame *self, gsize size)
{
  const EmberText bytes = { self->body.data, size <= self->body.length ? size : 0 };

  self->overran |= bytes.length != size;
  self->body =
      (EmberText){ bytes.data + bytes.length, self->overran ? 0 : self->body.length - size };
  return bytes;
}

/* @size is from 1 to 8. */
static inline guint64
ember_sysprof_take_number(EmberSysprofFrame *self, gsize size)
{
  const EmberText bytes = ember_sysprof_take(self, size);
  guint64 value = 0;

  if (bytes.length > 0)
    memcpy(&value, bytes.data, size);
  return self->is_big_endian ? GUINT64_FROM_BE(value) >> (64 - 8 * size) : GUINT64_FROM_LE(value);
}

/* The text in a field of @size bytes. */
static inline EmberText
ember_sysprof_take_field(EmberSysprofFrame *self, gsize size)
{
  const EmberText bytes = ember_sysprof_take(self, size);

  return (EmberText){ bytes.data, strnlen(bytes.data, bytes.length) };
}

/* Text that ends in NUL or with the frame. */
static inline EmberText
ember_sysprof_take_string(EmberSysprofFrame *self)
{
  const gsize length = strnlen(self->body.data, self->body.length);

  return ember_sysprof_take_field(self, MIN(length + 1, self->body.length));
}
