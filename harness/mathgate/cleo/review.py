"""Walks a person through the review queue, and saves their changes as overrides."""

import html
import sys
from collections.abc import Callable
from pathlib import Path

import click

from mathgate.cleo.checking import Precision, checked, outcome_of
from mathgate.cleo.items import FORMULAS, read_items
from mathgate.cleo.overrides import Overrides, applied, read_overrides, undone, write_overrides
from mathgate.cleo.posts import text_of
from mathgate.cleo.store import refuse_shared_paths
from mathgate.errors import MathgateError, clip, printable
from mathgate.files import Json
from mathgate.kinds.cleo_rows import ROLES

Ask = Callable[[str, str], str]
"""Reads a line, given a prompt and a text to start from. Raises EOFError when there is no more."""
_FIELD_OF = dict(zip("ica", FORMULAS, strict=True))
_PRECISION = Precision(dps=30)
_HELP = """\
n or Enter  next item              i  edit the integral               x  mark as not an integral
p           previous item          c  edit Cleo's reference           u  mark as an integral
g N|ID      go to an item          a  edit the accepted reference     r  drop this item's override
v           view the posts         s  save       q  save and leave    h  this help
While editing, a blank line keeps the formula, /null clears it, and the Up key brings it in for changing."""


def review(queue: Path, overrides_path: Path, start: str | None, auto_save: bool) -> Json:
    refuse_shared_paths({"--unresolved-path": queue, "--overrides-path": overrides_path})
    items = read_items(queue, "validate")
    if not items:
        return {"reviewed": 0, "overrides_file": str(overrides_path), "message": "no_unresolved_items"}
    overrides = read_overrides(overrides_path) if overrides_path.exists() else {}
    ask = _line_editor() if sys.stdin.isatty() and sys.stdout.isatty() else _plain_input
    desk = _Desk(items, overrides, overrides_path, auto_save, ask)
    if start is not None:
        desk.position = desk.find(start)
    desk.run()
    return {
        "reviewed": len(items),
        "overrides_file": str(overrides_path),
        "num_overrides": sum(map(bool, overrides.values())),
        "changed": desk.has_changed,
    }


def _line_editor() -> Ask:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import InMemoryHistory

    def ask(prompt: str, current: str) -> str:
        session: PromptSession[str] = PromptSession(history=InMemoryHistory([current] if current else []))
        session.app.output.enable_cpr = False  # type: ignore[attr-defined]
        return session.prompt(prompt)

    return ask


def _plain_input(prompt: str, current: str) -> str:
    click.echo(prompt, nl=False)
    line = sys.stdin.readline()
    click.echo()
    if not line:
        raise EOFError
    return line


def _show(text: str) -> None:
    click.echo(printable(text))


class _Desk:
    def __init__(self, items: list[Json], overrides: Overrides, path: Path, auto_save: bool, ask: Ask) -> None:
        self._queued = items
        # Overrides replace what was extracted, so the queue's own must first be taken out.
        self._items = [undone(item) for item in items]
        self._overrides, self._path, self._auto_save, self._ask = overrides, path, auto_save, ask
        self.position = 0
        self.has_changed = False
        self._is_unsaved = False

    def find(self, wanted: str) -> int:
        ids = [item["item_id"] for item in self._items]
        if wanted in ids:
            return ids.index(wanted)
        if wanted.isdecimal() and len(wanted) < 10 and 1 <= int(wanted) <= len(ids):
            return int(wanted) - 1
        raise MathgateError(f"The queue has no item {clip(wanted)!r}. Give an id, or a position from 1 to {len(ids)}.")

    def run(self) -> None:
        _show(_HELP)
        self._screen()
        was_warned = False
        while True:
            try:
                key, _, argument = self._ask("review> ", "").strip().partition(" ")
                was_warned = False
                self._obey(key.lower(), argument.strip())
                if key.lower() == "q":
                    return
            except MathgateError as fault:
                _show(str(fault))
            except (EOFError, KeyboardInterrupt):
                if not self._is_unsaved:
                    return
                if was_warned:
                    _show("Left without saving.")
                    return
                _show("There are unsaved changes: q saves them and leaves. Ctrl-C leaves without them.")
                was_warned = True

    def _obey(self, key: str, argument: str) -> None:
        if key in ("", "n", "p", "g"):
            step = -1 if key == "p" else 1
            self.position = self.find(argument) if key == "g" else (self.position + step) % len(self._items)
            self._screen()
        elif key in _FIELD_OF:
            self._edit(_FIELD_OF[key], argument)
        elif key in ("x", "u"):
            self._change({**self._changes, "is_integral_candidate": key == "u"})
        elif key == "r":
            self._change({})
        elif key == "v":
            for role in ("question", *ROLES):
                _show(f"\n--- {role} ---\n{text_of(self._item[f'{role}_body_html_raw']) or '(none)'}")
        elif key in ("s", "q"):
            self._save()
        else:
            _show(_HELP if key in ("h", "?") else f"There is no key {clip(key)!r}. Type h for help.")

    @property
    def _changes(self) -> Json:
        return self._overrides.get(self._items[self.position]["item_id"], {})

    @property
    def _item(self) -> Json:
        return applied(self._items[self.position], self._changes)

    def _edit(self, name: str, typed: str) -> None:
        _show(f"{name}: {self._item[name] or '(none)'}")
        try:
            typed = typed or self._ask("new> ", self._item[name] or "").strip()
        except KeyboardInterrupt:
            typed = ""
        if typed:
            self._change({**self._changes, name: None if typed == "/null" else typed.strip("$ ")})
        else:
            _show("Kept.")

    def _change(self, changes: Json) -> None:
        base = self._items[self.position]
        # Giving an integral makes an item a candidate, so saying otherwise must be kept.
        implied = applied(base, {name: changes[name] for name in changes.keys() & {"integral_latex"}})
        usual = {**base, "is_integral_candidate": implied["is_integral_candidate"]}
        changes = {name: value for name, value in changes.items() if value != usual[name]}
        if changes != self._changes:
            self._overrides[base["item_id"]] = changes
            self.has_changed = self._is_unsaved = True
            if self._auto_save:
                self._save()
        self._screen(with_values=True)

    def _save(self) -> None:
        write_overrides(self._path, self._overrides)
        self._is_unsaved = False
        _show(f"Saved to {self._path}; `mathgate cleo validate` applies it.")

    def _screen(self, *, with_values: bool = False) -> None:
        item, queued = self._item, self._queued[self.position]
        click.secho(
            printable(f"\n[{self.position + 1}/{len(self._items)}] {item['item_id']}  {queued['status']}"), bold=True
        )
        rows = {
            "title": html.unescape(item["title_raw"]),
            "reason": queued["manual_review_reason"] or queued["validation_note"],
            **{name: item[name] for name in ("question_url", "cleo_answer_url", *FORMULAS)},
            "is_integral_candidate": str(item["is_integral_candidate"]).lower(),
        }
        for name, value in rows.items():
            _show(f"{'*' if name in self._changes else ' '} {name:<25} {value or '(none)'}")
        if with_values:
            self._values(item)

    def _values(self, item: Json) -> None:
        result = checked({**item, "status": "ok", "is_integral_candidate": True}, _PRECISION)
        for name, role in zip(FORMULAS, (None, *ROLES), strict=True):
            if not item[name]:
                continue
            value = result[f"{role}_reference_numeric" if role else "integral_numeric"]
            remark = ""
            if role and (digits := result[f"{role}_reference_digits_agreed"]) is not None:
                remark = f"agrees with the integral to {digits} digits" if digits else "DISAGREES with the integral"
            elif not role and result["integral_numeric_source"] not in (None, "quadrature"):
                remark = f"a decimal from the {result['integral_numeric_source']}: the formula has no value"
            said = f"= {value}  {remark}" if value else f": {outcome_of(name, item[name], _PRECISION.dps).fault}"
            _show(f"  {role or 'integral':<8} {said}".rstrip())
        if item["status"] == "fetch_error":
            _show("Its posts are missing, so it cannot be scored. Fetch and build again.")
        elif not item["is_integral_candidate"]:
            _show("It will be left out, as not an integral.")
        else:
            _show("It is now scorable." if result["is_scorable_numeric"] else "It is not scorable yet.")
