import shutil

import pytest

FRAMES = """<frameset><predicate lemma="sell">
<roleset id="sell.01" name="trade"><roles>
<role n="0" f="PAG" descr="seller"/><role n="1" f="PPT" descr="thing &lt;i&gt;sold"/>
</roles></roleset>
<roleset id="purchase.01" name="buy"><roles><role n="0" f="PAG" descr="buyer"/></roles></roleset>
</predicate></frameset>"""


@pytest.fixture
def frame_files(tmp_path):
    (folder := tmp_path / "frames").mkdir()
    (folder / "sell.xml").write_text(FRAMES)
    return folder


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        # Whatever a page asks for, no name resolves, so nothing leaves this machine.
        rule = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield driver.chromium.launch(executable_path=program, args=[rule])


@pytest.fixture
def tab(browser):
    """A browser tab. ``tab.requested`` lists every address that it asked for."""
    page = browser.new_page()
    page.requested = []
    page.on("request", lambda request: page.requested.append(request.url))
    yield page
    page.close()
