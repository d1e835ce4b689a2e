# Also makes the targets emberscope-pot and emberscope-update-po.
catalogues = i18n.gettext(meson.project_name(),
  preset: 'glib',
  args: ['--add-comments=Translators', '--add-location=file'],
)

if get_option('tests')
  foreach name : ['catalogues', 'german']
    test('po-' + name, find_program('python3'),
         args: ['-B', files(f'../tests/po/test_@name@.py')],
         depends: [cli, catalogues[0]], suite: 'po', timeout: 300,
         env: {
           'EMBERSCOPE_CLI': cli.full_path(),
           'EMBERSCOPE_LOCALE_DIR': meson.current_build_dir(),
           'G_DEBUG': 'fatal-warnings',
           'LC_ALL': 'C.UTF-8',
         })
  endforeach
endif
