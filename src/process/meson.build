sources = files(
  'ember-child.c',
  'ember-processes.c',
  'ember-tool.c',
)
uses = ['core/base']
