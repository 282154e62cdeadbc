import pytest

from desktop import Desktop
from driver import Window


@pytest.fixture(scope="session")
def desktop(tmp_path_factory):
    made = Desktop(tmp_path_factory.mktemp("x"))
    yield made
    made.close()


@pytest.fixture
def launch(desktop, tmp_path):
    """Starts the window with these arguments. When the test ends it must quit cleanly."""
    windows = []

    def start(*arguments, **env):
        windows.append(Window(desktop, tmp_path, arguments, env))
        windows[-1].attach()
        return windows[-1]

    yield start
    desktop.xdotool("mouseup", 1)
    for window in windows:
        try:
            window.quit()
        finally:
            window.process.kill()
            window.process.wait()
