sources = files(
  'ember-child.c',
  'ember-processes.c',
  'ember-recording.c',
  'ember-timeout.c',
  'ember-tool.c',
)
uses = ['core/base']
