# tools/fuzz builds this with clang. Any other build only compiles the target, so it cannot rot.
fuzz_target = files('fuzz_analysis.c', 'fuzz_chunks.c', 'fuzz_load.c', 'fuzz_regions.c')
if get_option('b_sanitize') != 'none' and cc.has_argument('-fsanitize=fuzzer-no-link')
  executable('fuzz-load', fuzz_target, fuzzed_sources, '../../src/formats/hdf5/chunks.c',
    include_directories: core_includes, dependencies: [fuzzed_dependencies, lz4],
    c_args: ['-fsanitize=fuzzer-no-link,float-cast-overflow', '-fno-sanitize-recover=all',
      '-fsanitize-ignorelist=' + meson.current_source_dir() / 'ignorelist.txt'],
    link_args: ['-fsanitize=fuzzer', export_to_modules], link_depends: module_files,
    link_language: 'cpp', build_by_default: false)
else
  static_library('fuzz-load', fuzz_target,
    dependencies: core.partial_dependency(compile_args: true, includes: true))
endif
