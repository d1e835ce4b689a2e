/* Walks the top level of a function's name, taking what is in brackets as one token. Private to
 * the files that implement ember-names.h. */
#pragma once

#include "ember-basics.h"

typedef enum {
  EMBER_TOKEN_CHARACTER,
  EMBER_TOKEN_OPERATOR,
  EMBER_TOKEN_TEMPLATE,
  EMBER_TOKEN_ARGUMENTS,
  EMBER_TOKEN_BRACKETS, /* any others, as in "(anonymous namespace)" and "<module>" */
} EmberTokenKind;

typedef struct {
  const char *name;
  const char *start;
  const char *end;
  EmberTokenKind kind;
  gboolean follows_name;
  gboolean is_unbalanced; /* so no more brackets are paired, which keeps the walk linear */
} EmberToken;

static inline EmberToken
ember_token_before(const char *name)
{
  return (EmberToken){ name, name, name };
}

/* FALSE at the end of the name. To skip text, or to go into brackets, move the token's end. */
gboolean ember_token_next(EmberToken *token);

static inline gboolean
ember_token_is_apostrophe(const EmberToken *token)
{
  return token->kind == EMBER_TOKEN_CHARACTER && *token->start == '\'';
}

static inline gboolean
ember_is_word_char(char c)
{
  return g_ascii_isalnum(c) || c == '_' || c == '$' || (guchar) c >= 0x80;
}

/* Where the name itself starts. Only a C++ template with an argument list has a return type. */
const char *ember_name_skip_return_type(const char *name);
/* The length of "virtual thunk to " and its kin if @name starts with one, else 0. */
gsize ember_name_measure_thunk_prefix(const char *name);
/* The same for "JS:" and its kin. */
gsize ember_name_measure_jit_prefix(const char *name);
