core_sources += files(
  'borders.c',
  'colour_map.c',
  'contours.c',
  'display.c',
  'history.c',
  'labels.c',
  'line_edit.c',
  'one_region.c',
  'outline_edit.c',
  'picture.c',
  'region_edit.c',
  'render.c',
  'selection.c',
  'shown_columns.c',
  'standouts.c',
  'ticks.c',
  'viewport.c',
)

# What draws with cairo and Pango, which bring GLib with them. The window links it.
pangocairo = dependency('pangocairo', version: '>= 1.50', include_type: 'system')
drawing = declare_dependency(dependencies: pangocairo, link_with: static_library('transect-draw',
  files(
    'draw/axes.c',
    'draw/bars.c',
    'draw/colours.c',
    'draw/curve.c',
    'draw/legend.c',
    'draw/lettering.c',
    'draw/page.c',
    'draw/text.c',
  ),
  include_directories: core_includes, dependencies: pangocairo, gnu_symbol_visibility: 'hidden'))
