"""How cases and fixtures reach the controller: over an execnet channel from an xdist worker, and directly otherwise."""

import json
import threading
from concurrent.futures import Future
from functools import partial
from itertools import count
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

import pytest

from mathgate.errors import MathgateError
from mathgate.plugin import compat

if TYPE_CHECKING:
    from mathgate.plugin.controller import Controller
    from mathgate.run.plan import Plan

_CHANNEL = "mathgate_channel"


class WorkerLink:
    def __init__(self, channel: Any) -> None:
        self._channel = channel
        self._lock = threading.Lock()
        self._numbers = count()
        self._pending: dict[int, Future[Any]] = {}

    def call(self, service: str, *arguments: Any) -> Any:
        """Waits for the controller's answer. Safe in any thread."""
        future: Future[Any] = Future()
        with self._lock:
            if (number := next(self._numbers)) == 0:
                self._channel.setcallback(self._take_answer, endmarker=None)
            self._pending[number] = future
        self._channel.send(json.dumps([number, service, arguments]))
        return future.result()

    def send_plan(self, plan: "Plan") -> None:
        """The controller of an xdist run collects nothing, so the first worker to finish collecting tells it."""
        if self.call("claim_plan"):
            self.call("plan", plan.encoded())

    def finish(self, session: pytest.Session, ending: BaseException | None) -> bool:
        return False

    def _take_answer(self, message: str | None) -> None:
        if message is None:
            for future in self._pending.values():
                future.set_exception(KeyboardInterrupt("the controller has gone"))
            return
        number, answer, problem = json.loads(message)
        if problem:
            self._pending.pop(number).set_exception(MathgateError(problem))
        else:
            self._pending.pop(number).set_result(answer)


class ControllerLink:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._controller: Controller | None = None
        self._lock = threading.Lock()
        self._inbox: SimpleQueue[tuple[Any, str]] | None = None
        self._is_plan_claimed = False
        self._plan_text: str | None = None

    def call(self, service: str, *arguments: Any) -> Any:
        """Waits for the controller's answer. Safe in any thread."""
        return self._loaded_controller().serve(service, *arguments).result()

    def send_plan(self, plan: "Plan") -> None:
        self._loaded_controller().adopt(plan)

    def finish(self, session: pytest.Session, ending: BaseException | None) -> bool:
        """Returns whether the exception that ended pytest's loop has been dealt with."""
        return self._controller.finish(session, ending) if self._controller else False

    def connect(self, node: Any) -> None:
        channel = compat.open_channel(node, _CHANNEL)
        channel.setcallback(partial(self._take_call, channel))

    def adopt_plan(self) -> None:
        """In the main thread, before xdist hands out any case."""
        if text := self._plan_text:
            from mathgate.run.plan import Plan

            self._plan_text = None
            self.send_plan(Plan.decoded(text))

    def _loaded_controller(self) -> "Controller":
        with self._lock:
            if self._controller is None:
                from mathgate.plugin.controller import Controller

                self._controller = Controller(self._config)
            return self._controller

    def _take_call(self, channel: Any, message: str) -> None:
        """Runs in execnet's receiving thread, which must never wait."""
        with self._lock:
            if self._inbox is None:
                self._inbox = SimpleQueue()
                threading.Thread(target=self._serve, args=(self._inbox,), name="mathgate-link", daemon=True).start()
        self._inbox.put((channel, message))

    def _serve(self, inbox: SimpleQueue[tuple[Any, str]]) -> None:
        while True:
            channel, message = inbox.get()
            number, service, arguments = json.loads(message)
            future: Future[Any] = Future()
            try:
                if service == "claim_plan":
                    future.set_result(not self._is_plan_claimed)
                    self._is_plan_claimed = True
                elif service == "plan":
                    self._plan_text = arguments[0]
                    future.set_result(None)
                else:
                    future = self._loaded_controller().serve(service, *arguments)
            except Exception as error:  # a worker must get an answer, or it would wait for ever
                future.set_exception(error)
            future.add_done_callback(partial(_answer, channel, number))


def _answer(channel: Any, number: int, done: Future[Any]) -> None:
    problem = "the run has ended" if done.cancelled() else done.exception()
    answer = [None, str(problem) or repr(problem)] if problem else [done.result(), None]
    try:
        channel.send(json.dumps([number, *answer]))
    except OSError:
        return  # the worker has crashed, and its case goes to another


LINK = pytest.StashKey[WorkerLink | ControllerLink]()


def link_for(config: pytest.Config) -> WorkerLink | ControllerLink:
    channel = compat.workers_channel(config, _CHANNEL)
    return ControllerLink(config) if channel is None else WorkerLink(channel)
