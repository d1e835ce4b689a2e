project('emberscope', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.emberscope.Emberscope'
cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')
fs = import('fs')

gio = [dependency('gio-2.0', version: '>= 2.74'), dependency('gio-unix-2.0')]
libm = cc.find_library('m')

# Pinned to the oldest supported versions, so that newer calls warn and later deprecations do not.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="emberscope"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-Wshadow', '-Wvla', '-Wundef',
    '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wformat=2', '-Wno-format-nonliteral',
    '-Wwrite-strings', '-Wpointer-arith',
  ),
  language: 'c',
)

config = configuration_data()
config.set_quoted('EMBER_APP_ID', app_id)
config.set_quoted('EMBER_VERSION', meson.project_version())
config.set_quoted('EMBER_LOCALE_DIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
configure_file(output: 'config.h', configuration: config)
config_dep = declare_dependency(include_directories: '.')

subdir('src')
subdir('src/cli')
subdir('po')
if get_option('gui')
  subdir('data')
  subdir('ui')
  subdir('src/app')
endif
if get_option('tests')
  subdir('tests')
endif
