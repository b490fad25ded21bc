"""Running the analyses that posts ask for, and saying what ran and why."""

from collections import defaultdict, deque
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import tee
from typing import Literal

from playfair.base.report import Report, counted
from playfair.building.open_project import OpenProject
from playfair.building.problems import Problems
from playfair.building.variants import Variant, edition_variants, own_variant
from playfair.building.warming import warm_up
from playfair.errors import PlayfairError
from playfair.model.plain import Plain, listed
from playfair.model.post import Post
from playfair.model.result import Result
from playfair.running import Job, Outcome
from playfair.running.job import Reason


class Analyses:
    def __init__(self, project: OpenProject, problems: Problems, force: bool = False) -> None:
        self._project, self._problems, self._force = project, problems, force
        self._done: dict[Job, Outcome] = {}
        self._open_batch: Iterator[Outcome] = iter(())

    def outcomes(self, variants: list[Variant]) -> Iterator[tuple[Variant, Outcome]]:
        """Each variant whose analysis succeeds, as soon as it does."""
        return self._run([(variant, job) for variant in variants if (job := variant.job)])

    def editions(self, posts: list[Post]) -> list[Variant]:
        values, variants = self.values(posts, "editions"), []
        for post in (post for post in posts if post not in self._problems):
            with self._problems.collecting(post.file):
                variants += edition_variants(post, values[post.address])
        return variants

    def values(
        self, posts: list[Post], key: Literal["editions", "series"]
    ) -> dict[str, dict[str, list[Plain]]]:
        """By address, the values of each parameter under a key: listed, or from a function."""
        found = {post.address: dict(getattr(post, key)) for post in posts}
        asked = [
            (own_variant(post), job, name)
            for post in posts
            for name, function in found[post.address].items()
            if isinstance(function, str) and (job := self._values_job(post, key, name, function))
        ]
        names = {variant: name for variant, _, name in asked}
        for variant, outcome in self._run([(variant, job) for variant, job, _ in asked]):
            result = self._project.cache.read_json(str(outcome.result), Result)
            found[variant.post.address][names[variant]] = listed(result["outputs"]["values"])
        return found

    def _values_job(self, post: Post, key: str, name: str, function: str) -> Job | None:
        if post.analysis:
            return Job(post.analysis, post.params, function=function, cache=post.cache)
        error = PlayfairError(
            f'"{function}" names a function, but this post has no analysis',
            hint=f"For one value, write [{function}].",
        )
        self._problems.add(post.file, error.at(post.file, post.lines.get(f"{key}.{name}")))
        return None

    def _run(self, wanted: list[tuple[Variant, Job]]) -> Iterator[tuple[Variant, Outcome]]:
        askers = defaultdict[Job, list[Variant]](list)
        for variant, job in wanted:
            askers[job].append(variant)
        # The runner takes one batch at a time, and results() can ask in the middle of one.
        deque(self._open_batch, maxlen=0)
        with closing(self._outcomes(askers)) as batch:
            outcomes, self._open_batch = tee(batch)
            for outcome in outcomes:
                for variant in askers[outcome.job]:
                    if outcome.error:
                        self._problems.add(variant.post.file, placed(outcome.error, variant))
                        self._project.report.advance()
                    else:
                        yield variant, outcome

    def _outcomes(self, askers: dict[Job, list[Variant]]) -> Generator[Outcome, None, None]:
        """A job runs at most once, so all who ask get one result, even with `cache: false`."""
        project, log = self._project, _Log(self._project.report)
        known = [self._done[job] for job in askers if job in self._done]
        jobs = [job for job in askers if job not in self._done]

        def meanwhile(due: dict[Job, Reason]) -> None:
            warm_up(project, [(askers[job][0].post, due[job]) for job in due if job in askers])

        for outcome in project.runner.run(jobs, project.probe, self._force, meanwhile):
            log.add(askers[outcome.job][0], outcome)
            self._done[outcome.job] = outcome
            yield outcome
        log.close()
        yield from known


def placed(error: PlayfairError, variant: Variant) -> PlayfairError:
    """An analysis's error, with the post and the setting at which it happened."""
    post = variant.post
    if error.file:
        return at_setting(error, variant)
    groups = ("explore", "editions", "series", "params")
    keys = [f"{group}.{getattr(error, 'name', '')}" for group in groups]
    if not variant.setting:
        keys.reverse()
    line = next((post.lines[key] for key in (*keys, "analysis") if key in post.lines), None)
    return at_setting(error.at(post.file, line), variant)


def at_setting(error: PlayfairError, variant: Variant) -> PlayfairError:
    error = error.at(error.file, error.line)  # Several variants may be handed one error.
    error.setting = variant.setting
    if error.file != variant.post.file:
        error.details.append(f"for {variant.post.file}")
    return error


class _Log:
    """A line for each run, but one for a post's settings, or an issue's editions."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._settings: dict[tuple[str, str, str], list[float]] = defaultdict(list)

    def add(self, variant: Variant, outcome: Outcome) -> None:
        if outcome.reason is None:
            return
        label, reason = variant.label, outcome.reason
        if variant.setting and outcome.cause == "parameters":
            reason = "first run"  # Its parameters are meant to differ from those of other runs.
        if outcome.job.function != "analyze":
            label += f": {outcome.job.function}()"
        if variant.position is not None:
            label += f" at {variant.setting}"
        is_one_of_many = variant.position is not None or (variant.post.issue and variant.edition)
        if not is_one_of_many or outcome.printed or outcome.error:
            verb = "failed" if outcome.error else "ran"
            self._report.say(verb, f"{label:<24}  {reason}", outcome.seconds)
        else:
            noun = "edition" if variant.position is None else "setting"
            self._settings[variant.post.slug, noun, reason].append(outcome.seconds)
        for step in outcome.steps:
            self._report.say("ran", f"{step.name:<24}  {step.reason}", step.seconds)
        for line in outcome.printed.splitlines():
            self._report.say("", f"| {line}")

    def close(self) -> None:
        for (slug, noun, reason), seconds in self._settings.items():
            label = f"{slug} at {counted(len(seconds), noun)}"
            self._report.say("ran", f"{label:<24}  {reason}", sum(seconds))
