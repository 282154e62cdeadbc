app_sources += gnome.compile_resources('data-resources', 'data.gresource.xml', c_name: 'tr_data')

app_id = 'app.transect.Transect'
datadir = get_option('datadir')

# Built with the window, which finds it there when it is not installed.
app_sources += gnome.compile_schemas(depend_files: app_id + '.gschema.xml')
install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')

i18n.merge_file(input: app_id + '.desktop.in', output: app_id + '.desktop', type: 'desktop',
  po_dir: '../po', install: true, install_dir: datadir / 'applications')
i18n.merge_file(input: app_id + '.metainfo.xml.in', output: app_id + '.metainfo.xml',
  po_dir: '../po', install: true, install_dir: datadir / 'metainfo')

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache',
                                      required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found())
