"""The HTML report in real Chromium."""

import json
import os
import shutil

import pytest

from support.generators import endpoint_with, problem
from support.projects import Project

PHONE = {"width": 390, "height": 700}
HOSTILE = '</script><script>document.title="owned"</script><img src=x onerror="document.title=\'owned\'"><!-- <script>'
REPLIES = {
    "q0": r"""<think>A private musing.</think>
        **First** $\frac{1}{2} + \sqrt[3]{x^2}$, at $5 and $7. \[ \left( \frac{\frac12}{\frac34} \right) \]
        \begin{align} (x + 1)^2 &= 1 \\ y &= 2 \end{align} and $\unknown{1}$: \boxed{0}""",
    "q1": HOSTILE + r" ![a](http://127.0.0.1:1/a.png) $\text{<b>bold</b>}$ $\text{" + HOSTILE + r"}$ \boxed{9}",
    "q2": "2 * 3 = 6.\n\n6 + 6 = 13.\n\nA zebra\0. \\boxed{5}",
    "q3": "\\boxed{6}",
}


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("MATHGATE_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not on PATH: install it, or set MATHGATE_CHROMIUM")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser):
    pages, troubles = [], []

    def open_report(done, address="", **options):
        page = browser.new_page(**options)
        page.set_default_timeout(15_000)
        pages.append(page)
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or troubles.append(request.url))
        page.goto(done.path.with_suffix(".html").as_uri() + address)
        return page

    yield open_report
    for page in pages:
        page.close()
    assert not troubles


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("html"))


@pytest.fixture(scope="module")
def done(shared):
    """Against its baseline, q1 and q2 broke and q3 was fixed."""
    spec = shared.sums(4, "metrics: [pss]\ngates: ['accuracy >= 0.9']")
    baseline = shared.pytest(spec, *shared.replay(4, wrong={3})).path
    shared.rows("new.jsonl", [{"id": name, "response": text} for name, text in REPLIES.items()])
    return shared.pytest(spec, "--mg-model", "replay/new.jsonl", "--mg-baseline", baseline)


@pytest.fixture(scope="module")
def large(shared):
    """Six suites and two models, of which the second misses the gate of the last suite."""
    specs = [shared.sums(3, "gates: ['accuracy >= 0.5']", name=f"s{n}") for n in range(5)]
    specs.append(shared.sums(150, "gates: ['accuracy >= 0.667']", name="last"))
    models = [*shared.replay(150, name="a.jsonl"), *shared.replay(150, wrong=range(100, 150), name="b.jsonl")]
    return shared.pytest(*specs, *models)


def heading(page):
    return page.inner_text("#case h3")


def shows(page, text):
    page.wait_for_function("text => document.querySelector('#case h3')?.textContent === text", arg=text)
    return True


def test_a_phone_shows_first_which_gate_failed_and_by_how_much(opened, large):
    page = opened(large, viewport=PHONE)
    gate = page.locator(".gates .missed")
    assert page.inner_text("h1") == "Worse than required"
    assert " ".join(gate.inner_text().split()) == (
        "missed accuracy ≥ 66.70% last · replay/b.jsonl accuracy is 66.67%, 0.03 points short"
    )
    assert gate.bounding_box()["y"] + gate.bounding_box()["height"] < PHONE["height"] / 2
    assert page.locator(".board tbody tr").last.locator("b").all_inner_texts() == ["100.0%"] * 5 + ["66.7%", "94.4%"]
    page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
    spill = page.locator("html, .scroll").evaluate_all("all => all.map((one) => one.scrollWidth - one.clientWidth)")
    assert len(spill) > 12 and max(spill) <= 1


def test_a_reply_is_typeset_and_its_raw_text_is_one_click_away(opened, done):
    page = opened(done, "#id=q0&beside=none")
    reply = page.locator(".reply .passage", has_text="First 1")
    assert [reply.locator(name).count() for name in ("strong", "mfrac", "mroot", "mtr")] == [1, 4, 1, 2]
    assert "at $5 and $7." in reply.inner_text() and r"$\unknown{1}$" in reply.inner_text()
    assert "private musing" not in page.inner_text("#case") and "private musing" in page.text_content("#case")
    page.wait_for_function("[...document.fonts].some((font) => font.status === 'loaded')")
    bracket, inside = (reply.locator(f".display {name}").first.bounding_box() for name in ("mo", "mfrac"))
    assert bracket["height"] > 0.9 * inside["height"]
    first, second = (sign.bounding_box()["x"] for sign in reply.locator("mtd > mo", has_text="=").all())
    assert first == pytest.approx(second, abs=1)
    page.check("#source")
    assert r"**First** $\frac{1}{2}" in page.inner_text("#case")


def test_a_long_formula_breaks_and_a_bar_is_over_its_digit(opened, project):
    reply = r"$0.\overline{3}$ and \[" + " + ".join(["x^2"] * 40) + r"\] \boxed{1}"
    project.rows("d.jsonl", [{"id": "a", "question": "?", "answer": 1, "response": reply}])
    page = opened(project.pytest("d.jsonl", "--mg-model", "replay/d.jsonl"), viewport=PHONE)
    assert page.locator(".display").evaluate("one => one.scrollWidth - one.clientWidth") == 0
    assert page.locator(".display msup").count() == 40
    bar, digit = page.locator("mover").bounding_box(), page.locator("mover mn").bounding_box()
    assert bar["x"] == pytest.approx(digit["x"], abs=1) and bar["y"] < digit["y"]


def test_model_text_stays_text(opened, done):
    page = opened(done, "#id=q1")
    assert HOSTILE in page.inner_text("#case")
    assert (page.title(), page.locator("img, #case .text :is(a, b)").count(), page.locator("script").count()) == (
        "sums: Worse than required",
        0,
        2,
    )
    assert b"\0" not in done.path.with_suffix(".html").read_bytes()


def test_what_changed_leads_to_both_replies(opened, done):
    page = opened(done)
    assert page.locator("#changes .ids a").all_inner_texts() == ["q1", "q2", "q3"]
    page.click("#changes .ids a:text('q3')")
    assert shows(page, "q3 correct") and page.inner_text("#count") == "1 of 4 cases"
    old, new = page.locator(".reply").all()
    assert (old.locator("mark mn").text_content(), new.locator("mark mn").text_content()) == ("7", "6")
    assert old.bounding_box()["y"] == new.bounding_box()["y"]
    assert "`" not in page.text_content("main")
    page.select_option("#change", "")
    assert page.inner_text("#count") == "4 of 4 cases"


def test_two_models_stand_side_by_side(opened, large):
    page = opened(large)
    assert page.locator("#changes .ids a").count() == 50
    page.click("#changes summary:has-text('50 broke')")
    page.click("#changes .ids a:text('q149')")
    assert shows(page, "q149 wrong")
    assert page.locator(".whose b").all_inner_texts() == ["replay/a.jsonl", "replay/b.jsonl"]


def test_views_have_addresses_and_back_returns_to_them(opened, done):
    page = opened(done)
    page.select_option("#change", "broke")
    page.click("#list li:nth-child(2) button")
    sent = opened(done, page.evaluate("location.hash"))
    assert (heading(sent), sent.inner_text("#count"), sent.input_value("#change")) == (
        "q2 wrong",
        "2 of 4 cases",
        "broke",
    )
    page.evaluate("history.go(-2)")
    assert shows(page, "q0 correct") and page.input_value("#change") == ""
    page.evaluate("history.go(2)")
    assert shows(page, "q2 wrong") and page.inner_text("#count") == "2 of 4 cases"
    assert "no case q9" in opened(done, "#id=q9").inner_text("#case")


def test_the_answer_and_a_refuted_step_are_marked_in_the_reply(opened, done):
    page = opened(done, "#steps=refuted&beside=none")
    assert page.inner_text("#count") == "1 of 4 cases"
    assert page.locator("mark").all_text_contents() == ["step 2: refuted6 + 6 = 13", "answer5"]
    assert page.locator(".claim .badge").all_inner_texts()[:2] == ["step 1: valid", "step 2: invalid"]


def test_a_saved_override_changes_the_regraded_report(opened, done, shared):
    page = opened(done, "#id=q2")
    page.select_option("#override", "correct")
    page.fill("#why", "the gold is off")
    page.reload()
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(saved := shared.folder / download.value.suggested_filename)
    regraded = shared.mathgate("regrade", done.path, "--overrides", saved)
    assert (done.outcomes["q2"], regraded.outcomes["q2"]) == ("wrong", "correct")
    page = opened(regraded, "#review=overridden")
    assert "1 override by a reviewer" in page.inner_text("header") and "the gold is off" in page.inner_text("#case")
    assert page.inner_text("#save") == "Save 1 override"


def test_it_works_by_keyboard(opened, done):
    page = opened(done)
    page.keyboard.press("/")
    page.keyboard.type("zebra")
    assert (page.inner_text("#count"), heading(page)) == ("1 of 4 cases", "q2 wrong")
    for key in ("Control+a", "Backspace", "Enter", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    assert heading(page) == "q2 wrong"
    page.focus("#outcome")
    page.keyboard.press("c")
    assert shows(page, "q0 correct") and page.inner_text("#count") == "2 of 4 cases"


def test_the_keyboard_keeps_its_place_after_show_more(opened, large):
    page = opened(large, "#suite=last&system=replay/b.jsonl")
    page.focus("#more")
    page.keyboard.press("Enter")
    assert shows(page, "q100 wrong") and page.is_hidden("#more")
    page.keyboard.press("ArrowDown")
    assert shows(page, "q101 wrong")
    page.fill("#search", "149 + 149")
    assert shows(page, "q149 wrong")


def test_light_and_dark_differ(opened, done):
    colour = "getComputedStyle(document.body).backgroundColor"
    assert len({opened(done, color_scheme=scheme).evaluate(colour) for scheme in ("light", "dark")}) == 2


def test_choices_and_integrals_are_shown(opened, project):
    project.rows("c.spec.jsonl", [{"id": "c", "question": "Which is prime?", "choices": ["4", "$7$"], "answer": "B"}])
    integral = {"id": "i", "integral": r"\int_0^1 x^2\,dx", "answer": r"\frac{1}{3}"}
    project.rows("i.spec.jsonl", [{"mathgate": 1, "kind": "integral"}, integral])
    project.rows(
        "r.jsonl", [{"id": name, "response": json.dumps({"final_expression_latex": r"\frac13"})} for name in "ci"]
    )
    done = project.pytest(".", "--mg-model", "replay/r.jsonl")
    assert "(A) 4\n(B) 7" in opened(done, "#id=c").text_content("#case")
    page = opened(done, "#id=i")
    assert "∫" in page.text_content("#case .display") and "0.33333333333" in page.inner_text("#case")
    assert page.locator("mark.answer mfrac").count() == 1


def test_a_refuted_problem_is_not_green_and_its_unit_comes_first(opened, project, serve):
    units = "[{topic: good, grade: 1}, {topic: poor, grade: 1}]"
    project.write("g.yaml", f"mathgate: 1\nkind: generation\nrepeats: 1\nmatrix: {{units: {units}}}")
    server = serve(endpoint_with(lambda call: problem(answer="4" if "poor" in str(call.body) else "3")))
    page = opened(project.pytest("g.yaml", "--mg-system", f"s={server.root}"))
    assert page.locator("tr:has(.heat) td:first-child").all_inner_texts() == ["poor", "good"]
    for name, value in (("audit", "refuted"), ("unit", "poor")):
        page.select_option(f"#{name}", value)
        assert set(page.locator("#cases .badge").all_inner_texts()) == {"refuted"}
        assert page.locator("#cases .good").count() == 0
        page.select_option(f"#{name}", "")


def test_generation_has_a_heat_map(opened, project, serve):
    project.write("g.yaml", "mathgate: 1\nkind: generation\nmatrix: {units: [{topic: u1, grade: 1}]}")
    server = serve(endpoint_with(lambda call: problem(failed="re_solve" if call.number else None, message=HOSTILE)))
    page = opened(project.pytest("g.yaml", "--mg-system", f"s={server.root}"))
    assert page.locator(".heat").all_inner_texts() == ["100.0%"] * 4 + ["50.0%", "100.0%"]
    assert page.locator("img").count() == 0
