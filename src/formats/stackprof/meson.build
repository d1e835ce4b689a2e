sources = files('ember-stackprof.c')
uses = ['formats/common']
