"""A file of outputs as replies: how each one ended, and which of a suite's items it answers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mathgate.errors import MathgateError, clip
from mathgate.specs.outputs import Output, read_outputs
from mathgate.systems.chat import Recorded
from mathgate.systems.faults import CallFailed
from mathgate.systems.finish import broken_off, finish_of
from mathgate.systems.refusals import BrokenOff, Refused
from mathgate.systems.thinking import closes_unopened, is_still_thinking, opens_thinking, with_think_tags

_WORD = re.compile(r"\w+")


@dataclass(eq=False)
class _Problem:
    outputs: list[Output]
    question: str
    """On one line."""


class Recording:
    def __init__(self, path: Path, named: Mapping[str, str] | None = None) -> None:
        self.path = path
        self.outputs = read_outputs(path, named)
        self._tells_finishes = any(output.finish for output in self.outputs)
        self._taken: dict[tuple[str, _Problem], str] = {}

    def completion(self, output: Output) -> Recorded:
        """Raises CallFailed where the file has no whole reply."""
        if output.error:
            raise CallFailed(f"the recorded call failed: {output.error}")
        if output.body is not None:
            return _of_body(output)
        text, finish = self._ended(output)
        return Recorded(text, finish, theirs={} if output.tool == "mathgate" else output.theirs)

    def _ended(self, output: Output) -> tuple[str, str]:
        """The reply's text and finish. Where the others say how they ended, one that does not was broken off."""
        if output.finish or (output.finish == "" and self._tells_finishes):
            if (finish := finish_of(output.finish)) is None:
                raise CallFailed(f"the recorded {broken_off(output.finish or None)}")
            return output.response, finish
        is_open = self._is_open(output)
        if not is_still_thinking(tagged := with_think_tags(output.response, is_open=is_open)):
            return output.response, "stop"
        return (output.response, "length") if is_open else (tagged, "stop")

    def _is_open(self, output: Output) -> bool:
        """Whether the prompt opened the thinking, so that a reply which never closes it was cut off."""
        return opens_thinking(output.prompt) or self._is_mostly_closed

    @cached_property
    def _closed(self) -> int:
        return sum(closes_unopened(output.response) for output in self.outputs)

    @cached_property
    def _is_mostly_closed(self) -> bool:
        """A harness's log is of one model and one template. Plain rows may be gathered from anywhere."""
        if self.outputs[0].tool:
            return self._closed * 10 >= len(self.outputs)
        return self._closed >= max(2, len(self.outputs) / 2)

    def notes(self) -> Iterator[str]:
        if self._tells_finishes or any(output.body for output in self.outputs):
            return
        if self._closed and not self._is_mostly_closed:
            yield (
                f"{self.path}: {self._closed} of its replies close a thinking that they did not open. If the prompt "
                "opened it, the others were cut off: add a `finish` column."
            )
        elif self.outputs[0].tool and not any(map(self._is_open, self.outputs)):
            yield f"{self.path} does not say which replies were cut off, so all are graded as finished."

    def refuse_unless_one_systems(self) -> None:
        if len(systems := {str(output.system) for output in self.outputs}) > 1:
            raise MathgateError(
                f"{self.path}: holds the replies of several systems ({clip(', '.join(sorted(systems)))}). "
                "Keep one a file, or score the whole run again with `mathgate regrade`."
            )
        if lost := next((one for one in self.outputs if one.naming == "row" and not one.question), None):
            raise MathgateError(f"{lost.where}: found no `id` or `question` to match its reply to an item by. Add one.")

    def samples(self) -> int | None:
        """How many replies each problem has, unless they differ or a `sample` column leaves the choice to the user."""
        if any(output.sample is not None and output.tool in (None, "mathgate") for output in self.outputs):
            return None
        sizes = {len(one.outputs) for one in self._problems if not all(output.error for output in one.outputs)}
        return sizes.pop() if len(sizes) == 1 else None

    def replies_to(self, suite: str, item_id: str, question: str) -> list[Output]:
        """The question decides before the id, since tools count their problems from 0 and suites from 1."""
        line = _on_one_line(question)
        found = self._asked(suite, item_id, line) if line else []
        found = _called(item_id, found or self._named(suite, item_id))
        if len(found) > 1:
            raise CallFailed(
                f"{self.path} has {len(found)} problems that could be {item_id!r}. Give each row its `id`."
            )
        if not found or self._taken.setdefault((suite, found[0]), item_id) != item_id:
            return []
        return found[0].outputs

    def _asked(self, suite: str, item_id: str, line: str) -> list[_Problem]:
        if same := _of_suite(self._by_question.get(line, []), suite):
            return same
        by_id = _of_suite(self._by_id.get(item_id, []), suite)
        alike = [one for one in by_id if _holds(one.question, line) or _holds(line, one.question)]
        return alike or _of_suite(self._holding(line), suite)

    def _named(self, suite: str, item_id: str) -> list[_Problem]:
        return [one for one in _of_suite(self._by_id.get(item_id, []), suite) if _is_trusted(one, item_id)]

    @cached_property
    def _problems(self) -> list[_Problem]:
        problems: dict[tuple[str | None, ...], _Problem] = {}
        for output in self.outputs:
            line = _on_one_line(output.question or "")
            # The logs of several tasks may be joined, each counting from 0.
            key = output.suite, None if output.naming == "row" else output.id, None if _is_named(output) else line
            problem = problems.setdefault(key, _Problem([], line))
            problem.outputs.append(output)
            problem.question = problem.question or line
        return list(problems.values())

    @cached_property
    def _by_id(self) -> dict[str, list[_Problem]]:
        index = defaultdict(list)
        for problem in (one for one in self._problems if one.outputs[0].naming != "row"):
            for name in {problem.outputs[0].id, *problem.outputs[0].other_ids}:
                index[name].append(problem)
        return index

    @cached_property
    def _by_question(self) -> dict[str, list[_Problem]]:
        index = defaultdict(list)
        for problem in self._problems:
            index[problem.question].append(problem)
        return index

    @cached_property
    def _by_word(self) -> dict[str, list[_Problem]]:
        index = defaultdict(list)
        for problem in self._problems:
            for word in set(_WORD.findall(problem.question)):
                index[word].append(problem)
        return index

    def _holding(self, line: str) -> list[_Problem]:
        """Those whose prompt has the question inside it."""
        rarest = min((self._by_word.get(word, []) for word in _WORD.findall(line)), key=len, default=[])
        return [problem for problem in rarest if _holds(problem.question, line)]


def _called(item_id: str, problems: list[_Problem]) -> list[_Problem]:
    """Where a question is asked twice, the ids choose."""
    called = [one for one in problems if item_id in one.outputs[0].other_ids]
    return called or [one for one in problems if item_id == one.outputs[0].id] or problems


def _is_named(output: Output) -> bool:
    return output.naming == "own" or output.tool == "Inspect"


def _is_trusted(problem: _Problem, item_id: str) -> bool:
    """Whether its id alone may match it to an item. A tool's count may not overrule another question."""
    first = problem.outputs[0]
    return first.id == item_id and (first.naming == "own" or not problem.question)


def _of_suite(problems: Sequence[_Problem], suite: str) -> list[_Problem]:
    if len({problem.outputs[0].suite for problem in problems}) > 1:
        return [problem for problem in problems if problem.outputs[0].suite == suite]
    return list(problems)


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _holds(prompt: str, question: str) -> bool:
    """Whether the whole question is in it, and not as the start of a longer formula."""
    if not question or question not in prompt:
        return False
    before, _, after = prompt.rpartition(question)
    is_ended = question[-1] in ".?!。？" or not re.match(r"\w|\s*[-+*/^=(\d\\]", after)
    return is_ended and not (before[-1:].isalnum() and question[0].isalnum())


def _of_body(output: Output) -> Recorded:
    from mathgate.systems.openai_chat import chat_completion
    from mathgate.systems.openai_responses import response_completion

    body = output.body or {}
    try:
        return Recorded(**vars(response_completion(body) if "output" in body else chat_completion(body)))
    except (BrokenOff, Refused) as fault:
        raise CallFailed(f"the recorded call failed: {fault}") from None
    except (LookupError, TypeError, AttributeError):
        raise CallFailed(f"{output.where}: found {clip(str(body))}, which is no completion.") from None
