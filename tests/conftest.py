"""Keeps every test from real cameras, and ends every run with the line `N passed, N failed`."""
import os

# Looking for cameras would otherwise search the network and the USB buses.
os.environ["TRANSECT_CAMERAS"] = "fake"


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return
    passed, failed, errors, skipped = (
        len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error", "skipped"))
    print(f"{passed} passed, {failed + errors} failed" + (f", {skipped} skipped" * bool(skipped)))
