foreach name : [
  'contours',
  'display',
  'history',
  'labels',
  'outline_edit',
  'plotted',
  'region_edit',
  'selection',
  'series',
  'strip_chart',
  'ticks',
  'viewport',
]
  executable('test_' + name, 'test_' + name + '.c', dependencies: [core, cmocka])
endforeach
