core_sources += files(
  'colour_map.c',
  'display.c',
  'history.c',
  'line_edit.c',
  'picture.c',
  'region_edit.c',
  'render.c',
  'selection.c',
  'standouts.c',
  'ticks.c',
  'viewport.c',
)
