# tools/fuzz builds this with clang. Any other build only compiles the target, so it cannot rot.
if get_option('b_sanitize') != 'none' and cc.has_argument('-fsanitize=fuzzer-no-link')
  executable('fuzz-load', 'fuzz_load.c', 'fuzz_regions.c', sources_up_to_load,
    include_directories: core_includes, dependencies: dependencies_up_to_load,
    c_args: ['-fsanitize=fuzzer-no-link,float-cast-overflow', '-fno-sanitize-recover=all',
      '-fsanitize-ignorelist=' + meson.current_source_dir() / 'ignorelist.txt'],
    link_args: '-fsanitize=fuzzer', build_by_default: false)
else
  static_library('fuzz-load', 'fuzz_load.c', 'fuzz_regions.c', dependencies: core)
endif
