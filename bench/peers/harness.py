"""What every case shares: its description, the clock, the time limit and our Go program."""

import json
import os
import pickle
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

LIMIT = float(os.environ.get("PEERS_LIMIT", "20"))  # s, for one timed piece of a peer's work
CPU_TIME = bool(os.environ.get("PEERS_CPU_TIME"))  # count CPU time, for one-core cases on a busy machine


@dataclass(frozen=True)
class Timing:
    """How long one side took, and what it found."""

    seconds: float
    answer: Sequence[float]
    note: str = ""


@dataclass(frozen=True)
class Case:
    """One piece of work, done by us and in each of the ways that a peer offers."""

    name: str
    peer: str
    target: float  # the speed-up that we aim for
    rtol: float  # how closely the answers must agree
    ours: Callable[[], Timing]
    theirs: Mapping[str, Callable[[], Timing]]
    cores: int | None = None  # None is all of them


def timed(work: Callable[[], object]) -> float:
    """Return the seconds that work takes. Past the limit the process ends, even inside native code."""
    clock = time.thread_time if CPU_TIME else time.perf_counter
    timer = signal.ITIMER_PROF if CPU_TIME else signal.ITIMER_REAL
    signal.setitimer(timer, LIMIT)
    start = clock()
    try:
        work()
        return clock() - start
    finally:
        signal.setitimer(timer, 0)


def fastest(run: Callable[[], Timing]) -> Timing:
    """Return the best of five runs, or of fewer once they have taken a tenth of the limit."""
    runs = [run()]
    while len(runs) < 5 and sum(r.seconds for r in runs) < LIMIT / 10:
        runs.append(run())
    return replace(runs[0], seconds=min(r.seconds for r in runs))


def go(job: str, spec: Mapping[str, object], device: str) -> Timing:
    """Run a job of our Go program, which $PEERS_PROGRAM names."""
    command = [os.environ["PEERS_PROGRAM"], f"-cpu-time={CPU_TIME}", f"-device={device}", job]
    done = subprocess.run(command, input=json.dumps(spec), stdout=subprocess.PIPE, text=True, check=True)
    return Timing(**json.loads(done.stdout))


def pin(cores: int) -> None:
    """Keep this process and its children to the first few cores."""
    os.environ["GOMAXPROCS"] = str(cores)
    if sys.platform == "linux":
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])


@cache
def isolated(side: Callable[[], Timing], cores: int | None) -> Timing | None:
    """Run one side once, in a process of its own. None means that it met the limit."""
    sys.stdout.flush()
    read, write = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            if cores:
                pin(cores)
            with open(write, "wb") as pipe:
                pickle.dump(side(), pipe)
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    os.close(write)
    with open(read, "rb") as pipe:
        reply = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if -status in (signal.SIGALRM, signal.SIGPROF):
        return None
    if status != 0:
        raise ChildProcessError(f"ended with status {status}")
    result: Timing = pickle.loads(reply)
    return result
