"""Reads a program's widgets over the accessibility bus, as a screen reader does."""
import contextlib
from collections import namedtuple

import numpy as np
from gi.repository import Gio, GLib

TIMEOUT_MS = 60000
ACCESSIBLE = "org.a11y.atspi.Accessible"
ROOT_PATH = "/org/a11y/atspi/accessible/root"
NULL_PATH = "/org/a11y/atspi/null"
WINDOW_COORDS = 1
MOST_PADDING = 20
GET_NAME = "org.freedesktop.DBus.Properties", "Get", GLib.Variant("(ss)", (ACCESSIBLE, "Name"))
GET_CHILDREN = ACCESSIBLE, "GetChildren", None

Box = namedtuple("Box", "x y width height")


def path_in(variant, index):
    """A reference to a widget is its owner and its path."""
    return variant.get_child_value(index).get_child_value(1).get_string()


class Node:
    """A widget, as a screen reader sees it."""

    def __init__(self, bus, owner, path):
        self.bus, self.owner, self.path = bus, owner, path

    def call(self, interface, method, signature=None, *arguments):
        return self.bus.call_sync(self.owner, self.path, interface, method,
                                  signature and GLib.Variant(signature, arguments), None,
                                  Gio.DBusCallFlags.NONE, TIMEOUT_MS).unpack()[0]

    @property
    def name(self):
        return self.call("org.freedesktop.DBus.Properties", "Get", "(ss)", ACCESSIBLE, "Name")

    @property
    def role(self):
        """Empty if the widget has gone since it was listed."""
        try:
            return self.call(ACCESSIBLE, "GetRoleName")
        except GLib.Error:
            return ""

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

    def already_known(self):
        """The names and the lists of children, by path, for which a walk need not ask."""
        return {}, {}

    def walk(self):
        """Every (name, node) from here down, less the widgets that vanish meanwhile. The questions
        are asked all at once, since waiting for each answer would take most of a test's time."""
        (names, children), waiting = self.already_known(), 0

        def ask(path, question, take):
            nonlocal waiting
            waiting += 1
            self.bus.call(self.owner, path, *question, None, Gio.DBusCallFlags.NONE,
                          TIMEOUT_MS, None, hear, (path, take))

        def hear(bus, result, data):
            nonlocal waiting
            waiting -= 1
            path, take = data
            with contextlib.suppress(GLib.Error):
                take(path, bus.call_finish(result).get_child_value(0))

        def take_name(path, answer):
            names[path] = answer.get_variant().get_string()

        def take_children(path, answer):
            children[path] = [path_in(answer, i) for i in range(answer.n_children())]
            visit(children[path])

        def visit(paths):
            for path in paths:
                if path not in names:
                    ask(path, GET_NAME, take_name)
                if path in children:
                    visit(children[path])
                else:
                    ask(path, GET_CHILDREN, take_children)

        visit([self.path])
        while waiting:
            GLib.MainContext.default().iteration(True)
        stack = [self.path]
        while stack:
            if (path := stack.pop()) in names:
                yield names[path], Node(self.bus, self.owner, path)
                stack += reversed(children.get(path, []))


class Application(Node):
    """The root of a program's widgets, of which there are hundreds. One question gives the names
    and places of all that were seen before. It does not tell which of them are hidden now, so a
    list of children is asked for again once the program has announced a change in it."""

    def __init__(self, bus, owner):
        super().__init__(bus, owner, ROOT_PATH)
        self.lists, self.changed = {}, set()
        bus.signal_subscribe(owner, "org.a11y.atspi.Event.Object", "ChildrenChanged", None, None,
                             Gio.DBusSignalFlags.NONE,
                             lambda _bus, _sender, path, *_: self.changed.add(path))

    def already_known(self):
        try:
            items = self.bus.call_sync(self.owner, "/org/a11y/atspi/cache", "org.a11y.atspi.Cache",
                                       "GetItems", None, None, Gio.DBusCallFlags.NONE,
                                       TIMEOUT_MS).get_child_value(0)
        except GLib.Error:
            return {}, {}  # The program has only just started, or has ended.
        while GLib.MainContext.default().iteration(False):
            pass
        names, places, counts = {}, {}, {}
        for item in map(items.get_child_value, range(items.n_children())):
            path = path_in(item, 0)
            places[path] = item.get_child_value(3).get_int32()
            counts[path] = item.get_child_value(4).get_int32()
            names[path] = item.get_child_value(6).get_string()
        self.lists = {
            path: self.lists.get(path, []) for path in counts.keys() - self.changed - {ROOT_PATH}
            if list(map(places.get, self.lists.get(path, []))) == list(range(counts[path]))}
        self.changed.clear()
        return names, self.lists
