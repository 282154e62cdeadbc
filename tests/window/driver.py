"""Drives the window as a user would, with the real pointer and keys, and waits on what it shows."""
import os
import re
import subprocess
import time

import pytest

from accessible import Box
from desktop import PATIENCE, wait_for
from support import BUILD, run

PROGRAM = BUILD / "transect"
HOST = ("--device", "host")
PASSED_ON = ("ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS", "G_SLICE",
             "OCL_ICD_VENDORS")
# The window finds there the kernels that the tests of transect-cli have built.
CACHE = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
# These widgets last as long as the window, so that they need be looked for only once.
LASTING = ("Image", "Column profile", "Row profile", "Histogram")
MENU_ITEM = ".*menu item.*"  # each GTK has its own words for one with a tick
SETTINGS = "[Settings]\ngtk-enable-animations=0\ngtk-cursor-blink=0\ngtk-recent-files-enabled=0\n"


def printed(*arguments):
    """What transect-cli prints on the device that most of these tests use."""
    return run(*arguments, *HOST).stdout


class Window:
    """A running `transect`. Patterns are regular expressions for a whole accessible name."""

    def __init__(self, desktop, folder, arguments, env):
        self.desktop, self.folder, self.id, self.root = desktop, folder, None, None
        self.has_quit = False
        self.status_bar, self.drawings = None, {}
        home = folder / "home"
        (home / ".config/gtk-4.0").mkdir(parents=True, exist_ok=True)
        (home / ".config/gtk-4.0/settings.ini").write_text(SETTINGS)
        self.scale = int(env.get("GDK_SCALE", 1))
        self.log = folder / "transect.log"
        inherited = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        env = {**desktop.env, **inherited,
               "HOME": str(home), "G_DEBUG": "fatal-warnings", "POCL_DEVICES": "pthread",
               "POCL_CACHE_DIR": f"{CACHE}/transect/pocl", **env}
        with open(self.log, "wb") as log:
            self.process = subprocess.Popen([PROGRAM, *map(str, arguments)], env=env, cwd=folder,
                                            stdout=log, stderr=log)

    def attach(self):
        self.id = self.until(lambda: self.desktop.window("Transect$"), "the window")
        self.root = self.until(lambda: self.desktop.application(self.process.pid), "AT-SPI")
        self.rest()

    def quit(self, meanwhile=None):
        """Leave by the keyboard, which must end the program cleanly and without a warning.
        `meanwhile` is called once the window has gone, and its result is returned."""
        if self.has_quit:
            return None
        self.has_quit = True
        self.rest()
        unsaved = self.desktop.xdotool("getwindowname", self.id).startswith("•")
        self.key("ctrl+q")
        if unsaved:
            self.answer("Discard")
        if meanwhile:
            self.until(lambda: not self.desktop.window("– Transect$"), "the window to go")
        result = meanwhile and meanwhile()
        status = self.process.wait(PATIENCE)
        log = self.log.read_text(errors="replace")
        assert status == 0 and not re.search("WARNING|CRITICAL|runtime error", log), log
        return result

    # Reading

    def until(self, condition, what):
        def alive_and_true():
            status = self.process.poll()
            assert status is None, f"ended with {status}: {self.log.read_text(errors='replace')}"
            return condition()
        return wait_for(alive_and_true, lambda: f"{what}; the window shows {self.names()}")

    def names(self):
        """All that can be read, less the widgets that go by the name of their class."""
        found = self.root.walk() if self.root else []
        return [name for name, _ in found if not re.fullmatch(r"((Gtk|Adw|Tr)[A-Z]\w+)?", name)]

    def lookup(self, pattern, role=None, within=None):
        """The first widget that matches now, or None."""
        roles = f"(toggle )?{role}"  # GTK 4.8 calls both kinds "button"
        return next((node for name, node in (within or self.root).walk()
                     if re.fullmatch(pattern, name, re.S)
                     and (not role or re.fullmatch(roles, node.role))), None)

    def find(self, pattern, role=None):
        return self.until(lambda: self.lookup(pattern, role), repr(pattern))

    def toast(self, text):
        self.find(re.escape(text))

    def gone(self, pattern):
        self.until(lambda: not self.lookup(pattern), f"{pattern!r} to go")

    def figure(self, title):
        """The text at the right of a title in the sidebar."""
        return self.find(title, "label").parent.children[-1].name

    def measured(self, region=None, device=".*"):
        """Wait until the numbers on screen are for this (x, y, width, height) and device."""
        def says(pattern):
            return any(re.fullmatch(pattern, name) for name, _ in self.status_bar.walk())
        place = "{2} × {3} at {0}, {1}".format(*region) if region else "Whole image"
        self.status_bar = self.status_bar or self.find("Measured on .*").parent
        for pattern in place, f"Measured on {device}":
            self.until(lambda: says(pattern), repr(pattern))

    def box(self, pattern, role=None):
        """Where a widget is on the screen, once it has been laid out."""
        node = self.drawings.get(pattern) if role == "image" else None
        if not node or node.name != pattern:
            node = self.find(pattern, role)
        if role == "image" and pattern in LASTING:
            self.drawings[pattern] = node
        self.until(lambda: node.box.width > 0, f"{pattern!r} to have a size")
        frame, content, own = self.desktop.geometry(self.id), self.root.children[0].box, node.place
        border = (frame.width - content.width * self.scale) // 2
        return Box(frame.x + border + own.x * self.scale, frame.y + border + own.y * self.scale,
                   own.width * self.scale, own.height * self.scale)

    def picture(self, name):
        """The pixels of "Image", "Column profile" or "Row profile"."""
        return self.desktop.screenshot(self.box(name, "image"))

    def locator(self, shape, zoom=1):
        """A map from (x, y) in an image of this NumPy shape to the screen, when it is centred at
        `zoom` times the size that fits."""
        canvas, (height, width) = self.box("Image", "image"), shape[:2]
        size = zoom * min(canvas.width / width, canvas.height / height)
        return lambda x, y: (int(canvas.x + canvas.width / 2 + (x + 0.5 - width / 2) * size),
                             int(canvas.y + canvas.height / 2 + (y + 0.5 - height / 2) * size))

    # Acting

    def key(self, *keys):
        self.desktop.xdotool("key", *keys)

    def point(self, at):
        self.desktop.xdotool("mousemove", *at)

    def rest(self):
        """Put the pointer where it points at nothing: keys go to the window beneath it."""
        frame = self.desktop.geometry(self.id)
        self.point((frame.x + 10, frame.y + frame.height - 20))

    def click(self, pattern, role=None):
        box = self.box(pattern, role)
        self.desktop.xdotool("mousemove", box.x + box.width // 2, box.y + box.height // 2,
                             "click", 1)

    def click_in(self, toplevel, pattern, role=None):
        """Click a widget of a dialog, which has coordinates of its own."""
        node = self.find(pattern, role)
        self.until(lambda: node.box.width > 0, f"{pattern!r} to have a size")
        box, frame = node.place, self.desktop.geometry(toplevel)
        self.desktop.xdotool("mousemove", frame.x + box.x + box.width // 2,
                             frame.y + box.y + box.height // 2, "click", 1)

    def choose(self, button, item):
        self.click(button)
        self.click_item(item)

    def context_menu(self, at, item):
        self.desktop.xdotool("mousemove", *at, "click", 3)
        self.click_item(item)

    def click_item(self, item):
        """Click an item of the open menu, which knows its place only within that."""
        def popups():
            found = self.desktop.xdotool("search", "--onlyvisible", "--pid", self.process.pid)
            return [each for each in map(int, found.split()) if each != self.id]

        popup = self.until(lambda: next((each for each in popups() if self.desktop.geometry(
            each).height > 200), None), "a menu")
        if not self.lookup(item) and not self.find(".*", MENU_ITEM).name:
            self.key("Escape")
            pytest.skip("this GTK gives menu items no accessible name")
        node = menu = self.find(item, MENU_ITEM)
        self.until(lambda: node.box.height > 0, item)
        while menu.role != "menu":
            menu = menu.parent
        frame = self.desktop.geometry(popup)
        y = (frame.height - menu.box.height + node.box.height) // 2 + node.box.y - menu.box.y
        self.desktop.xdotool("mousemove", frame.x + frame.width // 2, frame.y + y, "click", 1)
        self.until(lambda: popup not in popups(), "the menu to close")
        self.rest()

    def fill_form(self, title, *keys):
        """Press keys in a dialog, such as "9", "0" and "Tab", and then Return."""
        dialog = self.until(lambda: self.desktop.window(f"^{title}$"), f"the dialog {title!r}")
        frame = self.desktop.geometry(dialog)
        self.point((frame.x + frame.width // 2, frame.y + frame.height - 12))
        self.desktop.xdotool("windowfocus", "--sync", dialog, "key", *keys, "Return")
        self.until(lambda: not self.desktop.window(f"^{title}$"), "the dialog to close")
        self.desktop.xdotool("windowfocus", "--sync", self.id)
        self.rest()

    def page(self, title):
        """Bring a page of the sidebar to the front. Widgets behind can be read, but not clicked."""
        self.click(title, "(page )?tab")

    def drag(self, start, end, button=1, release=True):
        middle = [(a + b) // 2 for a, b in zip(start, end)]
        self.desktop.xdotool("mousemove", *start, "mousedown", button, "mousemove", *middle,
                             "mousemove", *end, *["mouseup", button] * release)

    def resize(self, width, height):
        self.desktop.xdotool("windowsize", self.id, width, height)
        self.until(lambda: 0 <= width - self.root.children[0].box.width * self.scale < 30,
                   "the new size")
        self.rest()

    def answer_dialog(self, title, select, path, replace=False):
        dialog = self.until(lambda: self.desktop.window(title), f"the dialog {title!r}")
        seen = []

        def settled():
            # GTK 4.18 drops what was typed before the chooser had found its first folder.
            seen.append([name for name, _ in self.root.children[-1].walk()])
            return len(seen) > 1 and seen[-1] == seen[-2]
        if select == "ctrl+l":
            self.until(settled, "the dialog to settle")
        frame = self.desktop.geometry(dialog)
        self.point((frame.x + frame.width // 2, frame.y + frame.height - 12))
        self.desktop.xdotool("windowfocus", "--sync", dialog, "key", select, "type", "--delay", 1,
                             "--", path)

        def accepted():
            # The chooser ignores Return until it has read the folder, and does not say when.
            time.sleep(0.2)
            if replace and (button := self.lookup("_?Replace", "button", self.root.children[-1])):
                button.call("org.a11y.atspi.Action", "DoAction", "(i)", 0)
            elif self.desktop.window(title):
                self.key("Return")
                # Another Return, sent as the dialog goes, would reach the window beneath.
                deadline = time.monotonic() + 1
                while self.desktop.window(title) and time.monotonic() < deadline:
                    time.sleep(0.03)
            return not self.desktop.window(title)
        self.until(accepted, "the dialog to close")
        self.desktop.xdotool("windowfocus", "--sync", self.id)
        self.rest()

    def answer(self, button):
        """Press a button of the question that lies over the window."""
        def found():
            return next((node for name, node in self.root.children[-1].walk()
                         if name.endswith(button) and node.role.endswith("button")), None)
        self.until(lambda: len(self.root.children) > 1, "a question")
        self.until(found, repr(button)).call("org.a11y.atspi.Action", "DoAction", "(i)", 0)

    def dismiss(self, pattern):
        """Close the message that comes once the window has gone, which must say this."""
        self.find(pattern)
        button = self.until(lambda: self.lookup(".*Close", "button", self.root.children[-1]),
                            "its button")
        button.call("org.a11y.atspi.Action", "DoAction", "(i)", 0)

    def open(self, path):
        self.key("ctrl+o")
        self.answer_dialog("^Open Image$", "ctrl+l", path)

    def export(self, name, key="ctrl+e", button=None):
        """Export through the dialog into the test's folder, and return the bytes written."""
        path = self.folder / name
        if button:
            self.click(button, "button")
        else:
            self.key(key)
        self.answer_dialog("^Export ", "ctrl+a", path)
        self.until(path.exists, "the exported file")
        return path.read_bytes()

    def copy(self, key="ctrl+c", holding=b"\t"):
        """What this key puts on the clipboard: a table, unless it is known by other bytes."""
        subprocess.run(["xclip", "-selection", "clipboard"], input=b"nothing", check=True,
                       env=self.desktop.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.until(lambda: self.desktop.clipboard() == b"nothing", "an empty clipboard")
        self.key(key)
        self.until(lambda: holding in self.desktop.clipboard(), "the clipboard")
        return self.desktop.clipboard()
