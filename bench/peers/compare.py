"""Time Motes beside its peers, and check that both find the same answer.

Every file *_cases.py here gives `cases(device) -> list[Case]`. Measured times go to
peers.csv; where a peer met the time limit, that bound goes to peer-bounds.csv.
"""

import argparse
import csv
import importlib
import math
import os
import sys
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from harness import LIMIT, Case, Timing, isolated

Row = tuple[str, str, str, float, float]


def distance(ours: Timing, theirs: Timing) -> float:
    """Return the greatest relative difference between two answers."""
    gaps = [abs(a - b) / abs(b) if b else math.inf for a, b in zip(ours.answer, theirs.answer, strict=True)]
    return math.inf if any(map(math.isnan, gaps)) else max(gaps)


def compare(case: Case) -> tuple[float, float | None]:
    """Return our seconds and those of the peer's fastest way, or None if every way met the limit."""
    ours = isolated(case.ours, case.cores)
    if ours is None:
        raise ChildProcessError("our side met the time limit")
    print(f"  {'motes':<24}{ours.seconds:10.3g} s  {ours.note}")
    seconds = []
    for way, side in case.theirs.items():
        theirs = isolated(side, case.cores)
        if theirs is None:
            print(f"  {way:<24}{f'> {LIMIT:g}':>10} s  stopped, so its answer is unchecked")
            continue
        gap = distance(ours, theirs)
        print(f"  {way:<24}{theirs.seconds:10.3g} s  differs by {gap:.2g} of {case.rtol:.2g}  {theirs.note}")
        if gap > case.rtol:
            raise ValueError(f"we found {ours.answer}, but {way} found {theirs.answer}")
        seconds.append(theirs.seconds)
    return ours.seconds, min(seconds, default=None)


def write(path: Path, last: str, rows: Iterable[Row]) -> None:
    """Write a table whose last column has the given name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["case", "peer", "device", "ours_s", last])
        table.writerows((*row[:3], f"{row[3]:.4g}", f"{row[4]:.4g}") for row in rows)


def main() -> None:
    """Run the chosen cases, and fail at the end if any could not be compared."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["*"], help="cases to run, such as golovin or 'step-*'")
    parser.add_argument("--device", choices=["cpu", "cuda"], help="by default the CPU, and a GPU if any")
    parser.add_argument("--out", type=Path, default=Path("out"))
    arguments = parser.parse_args()
    devices = ["cpu", "cuda"] if os.path.exists("/dev/nvidiactl") or os.path.exists("/dev/dxg") else ["cpu"]
    known: list[tuple[str, Case]] = [
        (device, case)
        for device in ([arguments.device] if arguments.device else devices)
        for path in sorted(Path(__file__).parent.glob("*_cases.py"))
        for case in importlib.import_module(path.stem).cases(device)
    ]
    for name in arguments.names:
        if not any(fnmatchcase(case.name, name) for _, case in known):
            parser.error(f"no case is called {name}; choose from {', '.join(c.name for _, c in known)}")

    times: list[Row] = []
    bounds: list[Row] = []
    failed = []
    for device, case in known:
        if not any(fnmatchcase(case.name, name) for name in arguments.names):
            continue
        print(f"{case.name} against {case.peer}, on {device}", flush=True)
        try:
            ours, theirs = compare(case)
        except (ChildProcessError, ValueError) as error:
            print(f"  no ratio: {error}", flush=True)
            failed.append(case.name)
        else:
            rows, over, seconds = (bounds, "over ", LIMIT) if theirs is None else (times, "", theirs)
            ratio = seconds / ours
            verdict = "" if ratio >= case.target else f", short of the target of {case.target:g}"
            print(f"  {over}{ratio:,.1f} times as fast{verdict}", flush=True)
            rows.append((case.name, case.peer, device, ours, seconds))
        write(arguments.out / "peers.csv", "peer_s", times)
        write(arguments.out / "peer-bounds.csv", "peer_over_s", bounds)
    print(f"Wrote {arguments.out / 'peers.csv'} and {arguments.out / 'peer-bounds.csv'}")
    if failed:
        sys.exit(f"Not compared: {', '.join(failed)}")


if __name__ == "__main__":
    main()
