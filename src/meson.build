# Each folder is one static library. Its meson.build sets
#   sources   its files
#   uses      the folders whose headers it includes, which must stand above it in these lists
#   needs     the other projects' libraries that it includes
# A folder sees no other headers, so an include in the wrong direction fails the build.
folders = [
  'core/base',
  'core/profile',
  'core/builder',
  'process',
  'symbols/tables',
  'symbols/elf',
  'symbols/objects',
  'formats/input',
  'formats/json',
  'formats/common',
  'formats/addresses',
  'formats/callgrind',
  'formats/dart',
  'formats/ember',
  'formats/firefox',
  'formats/folded',
  'formats/gperftools',
  'formats/heaptrack',
  'formats/jfr',
  'formats/perf',
  'formats/perf-data',
  'formats/pprof',
  'formats/python',
  'formats/source-map',
  'formats/speedscope',
  'formats/stackprof',
  'formats/sysprof',
  'formats/tracers',
  'formats/v8',
  'formats/valgrind-heap',
  'formats/trace',
  'formats/perfetto',
  'formats/registry',
  'formats/load',
  'analysis/query',
  'analysis/names',
  'analysis/kinds',
  'analysis/stacks',
  'analysis/graph',
  'analysis/snapshot',
  'analysis/tree',
  'analysis/timeline',
  'analysis/heap',
  'analysis/noise',
  'analysis/compare',
  'analysis/recipes',
  'analysis/function',
  'analysis/overview',
  'text',
  'code',
  'record',
  'render/paint',
  'render/flame',
  'render/graph',
  'render/timeline',
  'render/heap',
  'session',
  'cli/common',
  'cli/commands',
]
window_folders = [
  'model/lists',
  'model/document',
  'app/desktop',
  'app/widgets',
  'app/table',
  'app/view',
  'app/dialogs',
  'app/views/flame',
  'app/views/call-tree',
  'app/views/graph',
  'app/views/timeline',
  'app/views/code',
  'app/views/runs',
  'app/views/overview',
  'app/details',
  'app/panes',
  'app/window',
]

cairo_pdf = dependency('cairo-pdf')
libarchive = dependency('libarchive')
libdw = [dependency('libdw', version: '>= 0.188'), dependency('libelf')]
libiberty = cc.find_library('iberty')
librsvg = dependency('librsvg-2.0')
pangocairo = dependency('pangocairo')
xxhash = dependency('libxxhash')
yajl = dependency('yajl')
zlib = dependency('zlib')
zstd = dependency('libzstd')

if get_option('gui')
  folders += window_folders
  gtk = [dependency('gtk4', version: '>= 4.8'), dependency('libadwaita-1', version: '>= 1.2')]
  gtksourceview = dependency('gtksourceview-5')
endif

# What to depend on in order to use a folder, by the folder's path.
layers = {}
foreach folder : folders
  uses = []
  needs = []
  subdir(folder)

  below = [gio, libm, config_dep, needs]
  foreach used : uses
    below += layers[used]
  endforeach
  library = static_library('ember-' + folder.replace('/', '-'), sources,
    include_directories: folder,
    implicit_include_directories: false,
    dependencies: below,
  )
  layers += {
    folder: declare_dependency(link_with: library, include_directories: folder, dependencies: below),
  }
endforeach
