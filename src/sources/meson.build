core_sources += files(
  'file_kind.c',
  'folder.c',
  'sequence.c',
  'source.c',
  'stamp.c',
  'suffixes.c',
  'watch.c',
  'watched_files.c',
)

# The core so far, which is all that the fuzzer has to build.
sources_up_to_load = core_sources
dependencies_up_to_load = core_dependencies
