"""The HTML report in real Firefox, which Playwright cannot drive as Debian builds it. Run by `tox -e firefox`."""

import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

REPLY = r"""**So** \[ \left( \frac{\frac12}{\frac34} \right) \] \begin{align} (x + 1)^2 &= 1 \\ y &= 2 \end{align}
<img src=x> \boxed{7}"""


@pytest.fixture
def firefox(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    browser = Marionette(bin=program, port=port, headless=True, gecko_log=str(tmp_path / "firefox.log"))
    browser.start_session()
    yield browser
    browser.cleanup()


def test_a_packed_case_is_typeset_and_has_an_address(firefox, project):
    def find(selector):
        return firefox.find_elements(By.CSS_SELECTOR, selector)

    def until(condition):
        Wait(firefox, timeout=20).until(lambda _: firefox.execute_script(f"return {condition}"), message=condition)

    project.sums(150)
    project.rows("r.jsonl", [{"id": f"q{n}", "response": REPLY} for n in range(150)])
    done = project.pytest("specs", "--mg-model", "replay/r.jsonl", "--mg-gate", "accuracy >= 0.5")
    firefox.navigate(done.path.with_suffix(".html").as_uri() + "#id=q120")
    until("document.querySelector('#case h3')?.textContent === 'q120 wrong'")
    until("document.fonts.size === 1")
    assert find(".display mo")[0].rect["height"] > 0.9 * find(".display mfrac")[0].rect["height"]
    first, second = (sign.rect["x"] for sign in find("mtd + mtd > mo:first-child"))
    assert first == pytest.approx(second, abs=1)
    assert (len(find("#case strong")), len(find("mark.answer menclose")), find("img")) == (1, 1, [])

    find("#search")[0].send_keys("q149", Keys.ENTER)
    until("document.querySelector('#count').textContent === '1 of 150 cases'")
    firefox.go_back()
    until("document.querySelector('#case h3')?.textContent === 'q120 wrong'")
