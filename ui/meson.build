app_sources += gnome.compile_resources('ui-resources', 'ui.gresource.xml', c_name: 'tr_ui')
