"""A small window from which the file named on the command line can be dragged."""
import sys

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gdk, Gio, GLib, Gtk  # noqa: E402

uri = Gio.File.new_for_path(sys.argv[1]).get_uri()
content = Gdk.ContentProvider.new_for_bytes("text/uri-list", GLib.Bytes(f"{uri}\r\n".encode()))
window = Gtk.Window(title="Drag source", decorated=False, default_width=200, default_height=200,
                    child=Gtk.Label(label="file"))
source = Gtk.DragSource(content=content, actions=Gdk.DragAction.COPY)
source.connect("drag-begin", lambda *_: window.set_title("Drag source, dragging"))
window.get_child().add_controller(source)
window.present()
GLib.MainLoop().run()
