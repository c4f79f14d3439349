import time
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    other: str
    result: str
    target: str
    met: bool

    def __str__(self):
        cells = (self.work, self.ours, self.other, self.result, self.target, "yes" if self.met else "**no**")
        return f"| {' | '.join(cells)} |"


def timed(project, playbook, *options):
    started = time.perf_counter()
    run = project.run(playbook, *options)
    seconds = time.perf_counter() - started
    assert run.code == 0, run.output
    return seconds, run


def medians(runs, *sides):
    """The sides take turns, so that whatever else the machine does weighs on all alike."""
    return [median(times) for times in zip(*([side() for side in sides] for _ in range(runs)), strict=True)]


def faster(work, ours, other, times):
    target = f"at least {times}" if times > 1 else "over 1"
    return Row(
        work, f"{ours:.1f} s", f"{other:.1f} s", f"{other / ours:.2f} times faster", target, other / ours >= times
    )


def slower(work, ours, other, times):
    ratio = ours / other
    return Row(
        work, f"{ours:.1f} s", f"{other:.1f} s", f"{ratio:.2f} times as long", f"at most {times}", ratio <= times
    )
