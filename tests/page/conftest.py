import shutil

import pytest
from reviewing import predict, write_graph

QUIET = ["--disable-gpu", "--disable-quic"]  # beside Playwright's own switches


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.fail("The browser tests need `chromium` on the PATH.")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a folder's page in a browser with an empty storage, or in a further tab `beside` one.

    A script's error and any request fail the test.
    """
    contexts, troubles = [], []

    def open_page(folder, beside=None, script="", **device):
        contexts.append(beside.context if beside else browser.new_context(offline=True, **device))
        tab = contexts[-1].new_page()
        tab.add_init_script(script)
        tab.on("pageerror", lambda error: troubles.append(error))
        tab.on("request", lambda r: r.is_navigation_request() or troubles.append(r.url))
        tab.goto((folder / "p.html").as_uri())
        tab.wait_for_selector("#node")
        return tab

    yield open_page
    for context in contexts:
        context.close()
    assert not troubles


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    write_graph(folder := tmp_path_factory.mktemp("private folder"))
    predict(folder)
    return folder


@pytest.fixture
def copy(small, tmp_path):
    return shutil.copytree(small, tmp_path / "copy")


@pytest.fixture(scope="session")
def numbered(tmp_path_factory):
    """Ids and classes are numbers."""
    write_graph(folder := tmp_path_factory.mktemp("numbered"), ["5", "15", "7"], range(120))
    predict(folder, "--method", "lp", "--folds", 0)
    return folder
