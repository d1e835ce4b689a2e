/* The one writer of reports. A command describes fields and tables once, and they come out as
 * aligned text or Markdown for people, or as JSON or CSV for programs. Text stays text in each.
 *
 * No call fails: the first failed write is kept for ember_report_finish(). */
#pragma once

#include "ember-cost-text.h"

typedef enum {
  EMBER_REPORT_TEXT,
  EMBER_REPORT_JSON,
  EMBER_REPORT_CSV,
  EMBER_REPORT_MARKDOWN,
} EmberReportFormat;

static inline gboolean
ember_report_format_is_for_people(EmberReportFormat format)
{
  return format == EMBER_REPORT_TEXT || format == EMBER_REPORT_MARKDOWN;
}

typedef enum {
  EMBER_VALUE_NULL, /* null in JSON, else blank. A zeroed value is this. */
  EMBER_VALUE_TEXT,
  EMBER_VALUE_LIST,
  EMBER_VALUE_BOOLEAN,
  EMBER_VALUE_ID,    /* a number that people read without separators, such as a line */
  EMBER_VALUE_COST,  /* in the unit of its event; without one, a count */
  EMBER_VALUE_MEAN,  /* a stored cost that may have a fraction */
  EMBER_VALUE_SHARE, /* a fraction of 1 for programs, a percentage for people */
  EMBER_VALUE_REAL,
} EmberValueKind;

/* It borrows what it points to, for the length of the call that it is passed to. */
typedef struct {
  EmberValueKind kind;
  EmberCostStyle style; /* for people */
  guint indent;         /* for people: the level of a text in a tree */
  const EmberEvent *event;
  union {
    const char *text;
    const char *const *list; /* NULL-terminated */
    gint64 integer;
    double real;
  };
} EmberValue;

static inline EmberValue
ember_value_null(void)
{
  return (EmberValue){ .kind = EMBER_VALUE_NULL };
}

static inline EmberValue
ember_value_text(const char *text)
{
  return (EmberValue){ .kind = text != NULL ? EMBER_VALUE_TEXT : EMBER_VALUE_NULL, .text = text };
}

static inline EmberValue
ember_value_list(const char *const *list)
{
  return (EmberValue){ .kind = EMBER_VALUE_LIST, .list = list };
}

static inline EmberValue
ember_value_boolean(gboolean value)
{
  return (EmberValue){ .kind = EMBER_VALUE_BOOLEAN, .integer = value };
}

static inline EmberValue
ember_value_id(gint64 id)
{
  return (EmberValue){ .kind = EMBER_VALUE_ID, .integer = id };
}

static inline EmberValue
ember_value_cost(gint64 cost, const EmberEvent *event)
{
  return (EmberValue){ .kind = EMBER_VALUE_COST, .event = event, .integer = cost };
}

static inline EmberValue
ember_value_count(gint64 count)
{
  return ember_value_cost(count, NULL);
}

static inline EmberValue
ember_value_mean(double cost, const EmberEvent *event)
{
  return (EmberValue){ .kind = EMBER_VALUE_MEAN, .event = event, .real = cost };
}

static inline EmberValue
ember_value_real(double value)
{
  return (EmberValue){ .kind = EMBER_VALUE_REAL, .real = value };
}

/* @value if @known, else null. */
static inline EmberValue
ember_value_if(gboolean known, EmberValue value)
{
  return known ? value : ember_value_null();
}

/* Null if @whole is 0. */
static inline EmberValue
ember_value_share(double part, double whole)
{
  if (whole == 0)
    return ember_value_null();
  return (EmberValue){ .kind = EMBER_VALUE_SHARE, .real = part / whole };
}

/* People see "+" before it if it is positive. */
static inline EmberValue
ember_value_signed(EmberValue value)
{
  value.style |= EMBER_COST_SIGNED;
  return value;
}

typedef struct {
  /* Its name in JSON and CSV, or NULL if it is for people only. Neighbours "self.base" and
   * "self.new" are the members of one object in JSON, and self_base and self_new in CSV. */
  const char *key;
  /* Marked with N_(), or NULL if it is for programs only. People are not shown a column that is
   * blank in every row. */
  const char *heading;
} EmberReportColumn;

typedef struct _EmberReport EmberReport;

/* With @on_terminal, not even CSV holds a raw control character. */
EmberReport *ember_report_new(GOutputStream *output, EmberReportFormat format,
                              gboolean on_terminal);
gboolean ember_report_finish(EmberReport *self, GError **error);
void ember_report_free(EmberReport *self);

EmberReportFormat ember_report_get_format(const EmberReport *self);
void ember_report_shorten_names(EmberReport *self);
/* A function's @name as the report is to give it. The result lasts as long as both. */
const char *ember_report_get_name(EmberReport *self, const char *name);

/* A member of the JSON object if it has a @key. With a translated @label, a line for people, unless
 * the value is blank. CSV has no fields. */
void ember_report_add_field(EmberReport *self, const char *key, const char *label,
                            EmberValue value);
/* For people, a translated @title over the fields that follow. */
void ember_report_begin_section(EmberReport *self, const char *title);
/* A line for people. */
void ember_report_add_note(EmberReport *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The field "warnings". People get them as notes, except in text on a terminal, where standard
 * error shows them. Only the first call counts. */
void ember_report_add_warnings(EmberReport *self, const EmberProfile *profile);

/* These are for Markdown only. What is added within a fold is hidden until the reader opens it. */
void ember_report_add_heading(EmberReport *self, const char *heading);
void ember_report_begin_fold(EmberReport *self, const char *summary);
void ember_report_end_fold(EmberReport *self);

/* An array of objects under @key in JSON; for people only if @key is NULL. The translated @title
 * may be NULL. CSV holds one table: the first, continued by any with the same @columns array. */
void ember_report_begin_table(EmberReport *self, const char *key, const char *title,
                              const EmberReportColumn *columns, guint n_columns);
/* @values has one for each column. */
void ember_report_add_row(EmberReport *self, const EmberValue *values);
void ember_report_end_table(EmberReport *self);
/* One object under @key in JSON, and a table of one row for people. CSV does not have it. */
void ember_report_add_object(EmberReport *self, const char *key, const char *title,
                             const EmberReportColumn *columns, guint n_columns,
                             const EmberValue *values);
