"""Runs everything that waits ahead of the pytest cases, on an event loop in a thread of its own."""

import asyncio
import threading
from collections import deque
from collections.abc import Coroutine, Hashable, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

from mathgate.errors import MathgateError
from mathgate.kinds.base import AnyCase
from mathgate.kinds.facts import Reply
from mathgate.kinds.records import own_fault
from mathgate.run.referee import Referee
from mathgate.systems.caller import Caller
from mathgate.systems.faults import RunStopped
from mathgate.systems.providers import is_local

T = TypeVar("T")
Key = tuple[str, int]
"""A suite's name and a case's position in it."""
NOT_NEEDED: Reply = {"finish": "not asked"}
"""In place of the reply to a case without which every gate was settled."""
_LOCAL_LOOKAHEAD = 2048  # prompts that a local model can sort by length


def key_of(case: AnyCase) -> Key:
    return case.suite.name, case.position


class Dispatcher:
    """Its public methods are for other threads."""

    def __init__(self, caller: Caller, concurrency: int, referee: Referee | None = None) -> None:
        self.caller = caller
        self._referee = referee
        self.stopped: str | None = None
        """Why the run was stopped early."""
        self.answered = 0
        self._concurrency = concurrency
        # More askers than slots, since a case that is waiting for a local judge or a tool holds no slot.
        self._remote_askers = 2 * concurrency + 16
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="mathgate-dispatcher", daemon=True)
        self._thread.start()
        self._unstarted: dict[Key, AnyCase] = {}
        self._window: asyncio.Semaphore | None = None
        self._askers: set[asyncio.Task[None]] = set()
        self._lock = threading.Lock()
        self._replies: dict[Key, Reply] = {}
        self._awaited: dict[Key, list[Future[Reply | None]]] = {}
        self._has_ended = False

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def start(self, cases: Iterable[AnyCase], *, cautious: bool) -> None:
        """A `cautious` run, which may end at the first failure, stays one cap's worth ahead of the pytest cases."""
        self._unstarted = {key_of(case): case for case in cases}
        self._window = asyncio.Semaphore(self._concurrency) if cautious else None
        self._loop.call_soon_threadsafe(self._open_lanes)

    def reply(self, key: Key) -> Future[Reply | None]:
        """The case's reply when it comes, or None if the run stops first."""
        future: Future[Reply | None] = Future()
        with self._lock:
            if key in self._replies or self._has_ended:
                future.set_result(self._replies.get(key))
                return future
            self._awaited.setdefault(key, []).append(future)
        if self._window:
            self._loop.call_soon_threadsafe(self._start_now, key)
        return future

    def release(self, key: Key) -> None:
        """Forgets a reply once its record has arrived. Until then, a crashed worker's successor can have it again."""
        with self._lock:
            self._replies.pop(key, None)
        if self._window:
            self._loop.call_soon_threadsafe(self._window.release)

    def close(self) -> None:
        self.submit(self._shut_down()).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self._loop.create_task(work)
        self._askers.add(task)
        task.add_done_callback(self._askers.discard)
        return task

    def _open_lanes(self) -> None:
        lanes: dict[Hashable, deque[Key]] = {}
        for key, case in self._unstarted.items():
            lanes.setdefault(case.suite.turn_of(case.system), deque()).append(key)
        remote = lanes.pop(None, deque())
        for _ in range(min(len(remote), self._remote_askers)):
            self._spawn(self._work_through(remote, self._window))
        self._spawn(self._take_turns(list(lanes.values())))

    async def _take_turns(self, lanes: list[deque[Key]]) -> None:
        """Local and served models are in memory one at a time, each for all of its suites."""
        for lane in lanes:
            first = self._unstarted[lane[0]]
            askers = _LOCAL_LOOKAHEAD if is_local(first.system) else self._remote_askers
            await asyncio.gather(*(self._work_through(lane, None) for _ in range(min(len(lane), askers))))
            if lane is not lanes[-1]:
                await self.caller.unload(first.suite.target(first.system))

    async def _work_through(self, lane: deque[Key], window: asyncio.Semaphore | None) -> None:
        while lane and not self.stopped:
            if (case := self._unstarted.get(key := lane.popleft())) and await self._is_needed(case):
                await (window.acquire() if window else asyncio.sleep(0))
                if self._unstarted.pop(key, None):
                    await self._ask(case)

    def _start_now(self, key: Key) -> None:
        """xdist hands each worker a stretch of cases, so one may be wanted long before its turn."""
        case = self._unstarted.get(key)
        if case and case.suite.turn_of(case.system) is None and not self.stopped:
            del self._unstarted[key]
            self._spawn(self._ask_if_needed(case))

    async def _is_needed(self, case: AnyCase) -> bool:
        """In a run that decides early, waits until that is known."""
        if not (self._referee and self._referee.watches(case)):
            return True
        leave = self._referee.leave_to_ask(case)
        is_needed = leave.result() if leave.done() else await asyncio.wrap_future(leave)
        if not is_needed:
            self._deliver(case, NOT_NEEDED)
        return is_needed

    async def _ask_if_needed(self, case: AnyCase) -> None:
        if await self._is_needed(case):
            await self._ask(case)

    async def _ask(self, case: AnyCase) -> None:
        try:
            reply = await case.suite.kind.ask(case, self.caller)
        except RunStopped as stop:
            if not self.stopped:
                self.stopped = str(stop)
                self._stopping = self._loop.create_task(self._stop(stop.finish_started))
            return
        except MathgateError as error:
            reply = {"error": self.caller.secrets.redact(str(error))}
        except Exception as error:  # a case that never got a reply would wait for ever
            reply = {"error": self.caller.secrets.redact(own_fault("asking", error))}
        self.answered += 1
        self._deliver(case, reply)

    def _deliver(self, case: AnyCase, reply: Reply) -> None:
        with self._lock:
            self._replies[key_of(case)] = reply
            waiting = self._awaited.pop(key_of(case), [])
        for future in waiting:
            future.set_result(reply)

    async def _stop(self, finish_started: bool) -> None:
        if finish_started:
            await self.caller.idle()  # those replies are paid for, so they are stored
        for task in self._askers:
            task.cancel()
        with self._lock:
            self._has_ended = True
            waiting, self._awaited = self._awaited, {}
        for futures in waiting.values():
            for future in futures:
                future.set_result(None)

    async def _shut_down(self) -> None:
        await self._stop(finish_started=False)
        others = asyncio.all_tasks() - {asyncio.current_task()}
        await asyncio.sleep(0)  # lets the cancelled cases let go of what they hold
        await self.caller.close()
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
