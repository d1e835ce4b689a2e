ui_files = run_command(list_files, meson.current_source_dir(), '*.ui *.css icons/*.svg', check: true).stdout().split()

ui_entries = []
foreach file : ui_files
  # GTK looks for an application's own icons under this path.
  alias = file.replace('icons/', 'icons/scalable/actions/')
  ui_entries += '    <file alias="@0@">@1@</file>'.format(alias, file)
endforeach
foreach icon : [app_id + '.svg', app_id + '-symbolic.svg']
  ui_entries += '    <file alias="icons/scalable/apps/@0@">../data/desktop/icons/@0@</file>'.format(icon)
endforeach

ui_resources = gnome.compile_resources('ember-resources',
  configure_file(
    input: 'emberscope.gresource.xml.in',
    output: 'emberscope.gresource.xml',
    configuration: {'FILES': '\n'.join(ui_entries)},
  ),
  c_name: 'ember',
)
