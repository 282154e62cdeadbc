"""Reading and typing the numbers of a shape or a scale."""
from gi.repository import GLib

TEXT = "org.a11y.atspi.Text"
LINE = ("X of the Start", "Y of the Start", "X of the End", "Y of the End",
        "Pixels Averaged Across the Line")
RINGS = ("X of the Centre", "Y of the Centre")
CROSSHAIR = ("The Column", "The Row")
RECTANGLE = ("First Column", "First Row", "Width in Pixels", "Height in Pixels")


def text_of(node):
    count = node.call("org.freedesktop.DBus.Properties", "Get", "(ss)", TEXT, "CharacterCount")
    return node.call(TEXT, "GetText", "(ii)", 0, count)


def shown(window, names, values):
    """Wait until these fields hold these values, and the numbers on screen are for them."""
    def texts():
        nodes = {name: node for name, node in window.root.walk()
                 if name in names and node.role == "text box"}
        try:
            return [text_of(nodes[name]) for name in names]
        except (KeyError, GLib.Error):
            return None
    window.until(lambda: texts() == list(map(str, values)), f"{names} to be {values}")
    window.find("Measured on .*")


def enter(window, *texts):
    """Type into the field that has the focus and those after it, and press Return."""
    window.desktop.xdotool("type", "--delay", 5, "--", "\t".join(map(str, texts)))
    window.key("Return")
