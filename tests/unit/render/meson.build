foreach name : [
  'contours',
  'display',
  'history',
  'labels',
  'plotted',
  'region_edit',
  'selection',
  'series',
  'ticks',
  'viewport',
]
  executable('test_' + name, 'test_' + name + '.c', dependencies: [core, cmocka])
endforeach
