# The resources register themselves, which they only do if they are linked whole.
app_resources = static_library('ember-resources', ui_resources, dependencies: gio)

app_dep = declare_dependency(
  link_with: static_library('ember-app', 'ember-application.c', dependencies: layers['app/window']),
  link_whole: app_resources,
  include_directories: '.',
  dependencies: layers['app/window'],
)

emberscope = executable('emberscope', 'main.c', compiled_schema, dependencies: app_dep,
                        link_depends: demo_files, install: true)
