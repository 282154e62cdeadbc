"""A private X server and accessibility bus, and the means to read and drive what runs on them."""
import contextlib
import io
import os
import subprocess
import time
from collections import namedtuple

import numpy as np
from gi.repository import Gio, GLib
from PIL import Image

PATIENCE = 60
ACCESSIBLE = "org.a11y.atspi.Accessible"
ROOT_PATH = "/org/a11y/atspi/accessible/root"
NULL_PATH = "/org/a11y/atspi/null"
BUS_CONFIGURATION = "/usr/share/defaults/at-spi2/accessibility.conf"
WINDOW_COORDS = 1
MOST_PADDING = 20
GET_NAME = "org.freedesktop.DBus.Properties", "Get", GLib.Variant("(ss)", (ACCESSIBLE, "Name"))
GET_CHILDREN = ACCESSIBLE, "GetChildren", None

Box = namedtuple("Box", "x y width height")


def wait_for(condition, describe):
    """Poll until `condition()` is true, and return what it gave."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {describe()}"
        time.sleep(0.03)
    return value


class Node:
    """A widget, as a screen reader sees it."""

    def __init__(self, bus, owner, path):
        self.bus, self.owner, self.path = bus, owner, path

    def call(self, interface, method, signature=None, *arguments):
        return self.bus.call_sync(self.owner, self.path, interface, method,
                                  signature and GLib.Variant(signature, arguments), None,
                                  Gio.DBusCallFlags.NONE, PATIENCE * 1000).unpack()[0]

    @property
    def name(self):
        return self.call("org.freedesktop.DBus.Properties", "Get", "(ss)", ACCESSIBLE, "Name")

    @property
    def role(self):
        return self.call(ACCESSIBLE, "GetRoleName")

    @property
    def children(self):
        return [Node(self.bus, *child) for child in self.call(ACCESSIBLE, "GetChildren")]

    @property
    def parent(self):
        return Node(self.bus, *self.call("org.freedesktop.DBus.Properties", "Get", "(ss)",
                                         ACCESSIBLE, "Parent"))

    @property
    def box(self):
        return Box(*self.call("org.a11y.atspi.Component", "GetExtents", "(u)", WINDOW_COORDS))

    @property
    def padding(self):
        """Judged from the gaps around the children, since it cannot be asked for."""
        own, inner = self.box, [box for child in self.children if (box := child.box).width > 0]
        if not inner:
            return 0, 0
        x = (2 * own.x + own.width - min(box.x for box in inner)
             - max(box.x + box.width for box in inner)) // 2
        y = (2 * own.y + own.height - min(box.y for box in inner)
             - max(box.y + box.height for box in inner)) // 2
        return (x, y if 0 < y <= MOST_PADDING else 0) if 0 < x <= MOST_PADDING else (0, 0)

    @property
    def place(self):
        """The box within the toplevel. GTK 4.18 leaves out the padding of every ancestor, and
        shows it by putting a window that has a border at less than zero."""
        line = [self]
        while (parent := line[-1].parent).path not in (ROOT_PATH, NULL_PATH):
            line.append(parent)
        box, top = self.box, line[-1].box
        if top.x >= 0:
            return box
        x, y = np.sum([(-top.x, -top.y), *(node.padding for node in line[1:])], axis=0).tolist()
        return box._replace(x=box.x + x, y=box.y + y)

    def walk(self):
        """Every (name, node) from here down, less the widgets that vanish meanwhile. The questions
        are asked all at once, since waiting for each answer would take most of a test's time."""
        names, children, waiting = {}, {}, 0

        def ask(path, question, take):
            nonlocal waiting
            waiting += 1
            self.bus.call(self.owner, path, *question, None, Gio.DBusCallFlags.NONE,
                          PATIENCE * 1000, None, hear, (path, take))

        def hear(bus, result, data):
            nonlocal waiting
            waiting -= 1
            path, take = data
            with contextlib.suppress(GLib.Error):
                take(path, bus.call_finish(result).get_child_value(0))

        def take_name(path, answer):
            names[path] = answer.get_variant().get_string()
            ask(path, GET_CHILDREN, take_children)

        def take_children(path, answer):
            children[path] = [answer.get_child_value(i).get_child_value(1).get_string()
                              for i in range(answer.n_children())]
            for child in children[path]:
                ask(child, GET_NAME, take_name)

        ask(self.path, GET_NAME, take_name)
        while waiting:
            GLib.MainContext.default().iteration(True)
        stack = [self.path]
        while stack:
            if (path := stack.pop()) in names:
                yield names[path], Node(self.bus, self.owner, path)
                stack += reversed(children.get(path, []))


class Desktop:
    def __init__(self, folder):
        self.folder = folder
        self.servers = []
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8",
                    "XDG_RUNTIME_DIR": str(folder), "GSETTINGS_BACKEND": "memory",
                    "GSK_RENDERER": "cairo", "GDK_DEBUG": "gl-disable", "GDK_BACKEND": "x11",
                    "GIO_USE_VFS": "local", "GIO_USE_VOLUME_MONITOR": "unix",
                    "TRANSECT_CAMERAS": "fake"}
        self.env["DISPLAY"] = ":" + self.serve(
            "Xvfb", "-displayfd", "1", "-screen", "0", "1700x1300x24", "-nolisten", "tcp",
            "-noreset", "-extension", "GLX")
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self.env["AT_SPI_BUS_ADDRESS"] = address = (
            f"unix:path={folder}/bus")
        self.serve("dbus-daemon", f"--config-file={BUS_CONFIGURATION}", f"--address={address}",
                   "--nofork", "--print-address")
        self.bus = Gio.DBusConnection.new_for_address_sync(
            address, Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT
            | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION)
        self.registry = Node(self.bus, "org.a11y.atspi.Registry", ROOT_PATH)
        assert self.registry.children == []

    def serve(self, *command):
        """Start a server, and return the line with which it says that it is ready."""
        server = subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL, text=True)
        self.servers.append(server)
        line = server.stdout.readline().strip()
        assert line, f"{command[0]} did not start"
        return line

    def close(self):
        self.bus.close_sync()
        for server in reversed(self.servers):
            server.terminate()
            server.wait()
            server.stdout.close()

    def run(self, *command, check=True):
        return subprocess.run(list(map(str, command)), env=self.env, capture_output=True,
                              check=check, timeout=PATIENCE).stdout

    def xdotool(self, *arguments):
        return self.run("xdotool", *arguments).decode()

    def application(self, pid):
        """The accessible root of a process, or None while it has none."""
        daemon = Node(self.bus, "org.freedesktop.DBus", "/")
        for node in self.registry.children:
            try:
                if daemon.call(daemon.owner, "GetConnectionUnixProcessID", "(s)",
                               node.owner) == pid:
                    return node
            except GLib.Error:
                pass  # an earlier test's, on its way out
        return None

    def window(self, title):
        """The X id of the window on screen whose title matches, or None."""
        found = self.run("xdotool", "search", "--onlyvisible", "--name", title, check=False)
        return int(found.split()[0]) if found else None

    def geometry(self, window):
        fields = dict(line.split("=") for line in
                      self.xdotool("getwindowgeometry", "--shell", window).split())
        return Box(*(int(fields[name]) for name in ("X", "Y", "WIDTH", "HEIGHT")))

    def screenshot(self, box):
        """Part of the screen, as rows of RGB."""
        data = self.run("import", "-silent", "-window", "root", "-depth", 8, "-crop",
                        f"{box.width}x{box.height}+{box.x}+{box.y}", "ppm:-")
        return np.asarray(Image.open(io.BytesIO(data)).convert("RGB")).astype(int)

    def clipboard(self):
        return self.run("xclip", "-selection", "clipboard", "-out", check=False)
