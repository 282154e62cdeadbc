core_dependencies += [
  dependency('cminpack', include_type: 'system'),
  dependency('kissfft-float', include_type: 'system'),
]

core_sources += files(
  'bands.c',
  'baseline.c',
  'caustic.c',
  'chart_edges.c',
  'components.c',
  'ellipse.c',
  'gaussian.c',
  'gaussian_2d.c',
  'glare_ratings.c',
  'lens.c',
  'order.c',
  'pattern.c',
  'peaks.c',
  'power_widths.c',
  'ray_groups.c',
  'series.c',
  'shading.c',
  'shoulders.c',
  'slanted_edge.c',
  'spectrum.c',
  'trace.c',
  'widths.c',
)
