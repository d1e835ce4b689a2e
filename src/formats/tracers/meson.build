sources = files(
  'ember-bcc.c',
  'ember-bpftrace.c',
  'ember-dtrace.c',
  'ember-printed-frame.c',
  'ember-stack-counts.c',
)
uses = ['formats/common']
