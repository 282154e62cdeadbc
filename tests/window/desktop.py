"""A private X server and accessibility bus, and the means to read and drive what runs on them."""
import io
import os
import subprocess
import time

import numpy as np
from gi.repository import Gio, GLib
from PIL import Image

from accessible import ROOT_PATH, Application, Box, Node

PATIENCE = 60
BUS_CONFIGURATION = "/usr/share/defaults/at-spi2/accessibility.conf"


def wait_for(condition, describe):
    """Poll until `condition()` is true, and return what it gave. Each look takes time from the
    program that is being waited for, so the pauses grow."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < PATIENCE, f"gave up waiting for {describe()}"
        time.sleep(min(0.03 + waited / 2, 0.25))
    return value


class Desktop:
    def __init__(self, folder):
        self.folder = folder
        self.servers = []
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8",
                    "XDG_RUNTIME_DIR": str(folder), "GSETTINGS_BACKEND": "memory",
                    "GSK_RENDERER": "cairo", "GDK_DEBUG": "gl-disable", "GDK_BACKEND": "x11",
                    "GIO_USE_VFS": "local", "GIO_USE_VOLUME_MONITOR": "unix",
                    "TRANSECT_CAMERAS": "fake"}
        # On a busy machine a key can stay down for long enough to repeat, hence -ardelay.
        self.env["DISPLAY"] = ":" + self.serve(
            "Xvfb", "-displayfd", "1", "-screen", "0", "1700x1300x24", "-nolisten", "tcp",
            "-noreset", "-ardelay", "60000", "-extension", "GLX")
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self.env["AT_SPI_BUS_ADDRESS"] = address = (
            f"unix:path={folder}/bus")
        self.serve("dbus-daemon", f"--config-file={BUS_CONFIGURATION}", f"--address={address}",
                   "--nofork", "--print-address")
        self.bus = Gio.DBusConnection.new_for_address_sync(
            address, Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT
            | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION)
        self.registry = Node(self.bus, "org.a11y.atspi.Registry", ROOT_PATH)
        assert self.registry.children == []
        # Later releases of GTK announce only what someone has asked to hear.
        self.bus.call_sync(self.registry.owner, "/org/a11y/atspi/registry", self.registry.owner,
                           "RegisterEvent",
                           GLib.Variant("(sass)", ("object:children-changed", [], "")), None,
                           Gio.DBusCallFlags.NONE, -1)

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
                    return Application(self.bus, node.owner)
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
