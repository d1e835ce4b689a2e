schema = files(app_id + '.gschema.xml')
install_data(schema, install_dir: get_option('datadir') / 'glib-2.0' / 'schemas')

# For the programs that run uninstalled, from the build folder.
compiled_schema = gnome.compile_schemas(build_by_default: true, depend_files: schema)

gnome.post_install(glib_compile_schemas: true)

subdir('completion')
subdir('demo')
subdir('desktop')
subdir('man')
