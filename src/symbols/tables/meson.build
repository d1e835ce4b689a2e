sources = files(
  'ember-intervals.c',
  'ember-jit-code.c',
  'ember-kallsyms.c',
  'ember-line-table.c',
  'ember-symbol-name.c',
  'ember-symbol-table.c',
)
uses = ['core/base']
needs = [libdw, libiberty]
