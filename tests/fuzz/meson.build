# tools/fuzz builds this with clang. Any other build only compiles the target, so it cannot rot.
fuzz_target = files('fuzz_analysis.c', 'fuzz_camera.c', 'fuzz_chunks.c', 'fuzz_hdf5.c',
  'fuzz_load.c', 'fuzz_regions.c', 'fuzz_tables.c', 'main.c')
if get_option('b_sanitize') != 'none' and cc.has_argument('-fsanitize=fuzzer-no-link')
  executable('fuzz-load', fuzz_target, '../../src/formats/hdf5/chunks.c',
    dependencies: [core, modules['hdf5']['dependencies']], link_args: '-fsanitize=fuzzer',
    link_depends: module_files, link_language: 'cpp', build_by_default: false)
else
  static_library('fuzz-load', fuzz_target,
    dependencies: [core.partial_dependency(compile_args: true, includes: true),
      modules['hdf5']['dependencies']])
endif
