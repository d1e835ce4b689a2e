# The source lies beside the profile, which is where the Source view looks for it.
demo_files = []
foreach file : ['raytracer.callgrind.gz', 'raytracer.c']
  demo_files += fs.copyfile(file, install: true,
                            install_dir: get_option('datadir') / meson.project_name() / 'demo')
endforeach

# It is built only to be checked like all other code; the script "record" makes the profile.
executable('raytracer', 'raytracer.c', dependencies: [libm, dependency('threads')],
           build_by_default: false)
