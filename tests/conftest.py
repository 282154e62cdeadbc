"""Keeps every test from real cameras, orders the tests, and ends with `N passed, N failed`."""
import os

# Looking for cameras would otherwise search the network and the USB buses.
os.environ["TRANSECT_CAMERAS"] = "fake"


def pytest_collection_modifyitems(items):
    """Each process is handed a long run of neighbouring tests. So the slow ones are spread among
    the first four fifths of the others, and all processes finish together."""
    place = {item: number / len(items) for number, item in enumerate(items)}
    for folder in "conformance", "window":
        slow = [item for item in items if item.path.parent.name == folder]
        place.update((item, 0.8 * number / len(slow)) for number, item in enumerate(slow))
    items.sort(key=place.get)


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return
    passed, failed, errors, skipped = (
        len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error", "skipped"))
    print(f"{passed} passed, {failed + errors} failed" + (f", {skipped} skipped" * bool(skipped)))
