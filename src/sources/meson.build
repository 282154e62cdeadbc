core_sources += files(
  'cameras/camera.c',
  'cameras/camera_format.c',
  'cameras/pixel_format.c',
  'cameras/v4l2.c',
  'feed.c',
  'file_kind.c',
  'folder.c',
  'plane.c',
  'recorder.c',
  'sequence.c',
  'source.c',
  'stamp.c',
  'watch.c',
  'watched_files.c',
)

modules += {
  'genicam': {
    'sources': files('cameras/genicam.c'),
    'dependencies': dependency('aravis-0.8', version: '>= 0.8.26', include_type: 'system'),
  },
}
