sources = files(
  'ember-child.c',
  'ember-processes.c',
  'ember-timeout.c',
  'ember-tool.c',
)
uses = ['core/base']
