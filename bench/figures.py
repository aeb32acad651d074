"""Sums up the measurements of single calls."""

from collections.abc import Sequence
from statistics import mean, median

from .subject import Json
from .timing import EMPTY, GUARD, Race


def spread(samples: Sequence[float]) -> Json:
    p99 = sorted(samples)[len(samples) * 99 // 100]
    return {"median": median(samples), "mean": mean(samples), "p99": p99}


def hook_figures(races: list[Race], name: str) -> Json:
    """A median ratio is the median of each call's own ratio; a mean one is a ratio of means."""
    times = [race[name].nanoseconds for race in races]
    figures = {
        "calls": len(races),
        "median_ns": median(times),
        "mean_ns": mean(times),
        "page_faults": median(race[name].page_faults for race in races),
        "peak_kib": max(race[name].peak_kib for race in races),
        "refused": sum(race[name].refused for race in races),
    }
    for key, other in (("empty", EMPTY), ("guard", GUARD)):
        others = [race[other].nanoseconds for race in races]
        figures[f"median_times_{key}"] = median(a / b for a, b in zip(times, others))
        figures[f"mean_times_{key}"] = mean(times) / mean(others)
    return figures


def hooks_by_verdict(races: list[Race]) -> Json:
    """Each hook's figures on all calls, and on those that the guard allowed and refused."""
    groups = {
        "all": races,
        "allowed": [race for race in races if not race[GUARD].refused],
        "refused": [race for race in races if race[GUARD].refused],
    }
    return {
        group: {name: hook_figures(members, name) for name in members[0]}
        for group, members in groups.items()
        if members
    }
