"""Reaches the window's actions without its keys and menus."""
from gi.repository import GLib

from accessible import Node
from desktop import PATIENCE


class Actions:
    """The window's actions over the bus, which is far quicker than its dialogs."""

    def __init__(self, window):
        self.window, bus = window, window.desktop.bus
        daemon = Node(bus, "org.freedesktop.DBus", "/")
        owners = [name for name in daemon.call(daemon.owner, "ListNames")
                  if name.startswith(":") and name != window.root.owner]
        owners.sort(key=lambda name: -int(name[3:]))
        owner = next(name for name in owners if daemon.call(
            daemon.owner, "GetConnectionUnixProcessID", "(s)", name) == window.process.pid)
        self.node = Node(bus, owner, "/app/transect/Transect/window/1")

    def activate(self, name, *target):
        self.node.bus.call_sync(
            self.node.owner, self.node.path, "org.gtk.Actions", "Activate",
            GLib.Variant("(sava{sv})", (name, [GLib.Variant("s", text) for text in target], {})),
            None, 0, PATIENCE * 1000)

    def open(self, path):
        self.activate("open-recent", path.as_uri())

    def is_opening(self):
        return self.node.call("org.gtk.Actions", "Describe", "(s)", "cancel-open")[0]
