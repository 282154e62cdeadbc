subdir('unit')
subdir('conformance')
subdir('fuzz')
