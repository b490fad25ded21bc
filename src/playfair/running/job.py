"""What to run, and what came of it."""

from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from playfair.base.cache import key_of
from playfair.errors import PlayfairError
from playfair.model.plain import Plain

FIT = b"fit for another job\n"  # what a worker that is no fork says after a run


class ParameterError(PlayfairError):
    """A parameter that is unknown, missing or ill-typed. The caller knows where it was given."""

    def __init__(self, message: str, *, name: str, **rest: Any) -> None:
        super().__init__(message, **rest)
        self.name = name


def error_as_json(error: PlayfairError) -> dict[str, Any]:
    """For another process, which must still be able to tell a `ParameterError`."""
    return error.as_dict() | ({"name": error.name} if isinstance(error, ParameterError) else {})


def error_from_json(data: dict[str, Any]) -> PlayfairError:
    return ParameterError(**data) if "name" in data else PlayfairError(**data)


class Program(Struct, frozen=True):
    """Code that is not a module under analyses/, such as a notebook's cells."""

    runner: str  # a module with `run(job, cache, tracker)` and `names_to_preload(job, cache)`
    source: str  # a key in the cache, which the runner reads
    key: str  # changes with whatever in the source could change the result


class Job(Struct, frozen=True, eq=False, dict=True):
    analysis: str  # a module under analyses/, or the path of a program's file
    params: dict[str, Plain] = {}
    function: str = "analyze"  # any other gives the values of editions, as outputs["values"]
    cache: bool = True
    text_params: frozenset[str] = frozenset()  # typed on the command line, so still text
    program: Program | None = None
    post: str = ""  # without fork, the jobs of one post may take turns in one process

    @cached_property
    def key(self) -> str:
        params, texts = sorted(self.params.items()), sorted(self.text_params)
        code = self.program and self.program.key
        return key_of("run", self.analysis, self.function, params, self.cache, texts, code)

    @property
    def is_private(self) -> bool:
        return bool(self.text_params)

    @property
    def file(self) -> str:
        if self.program:
            return self.analysis
        return f"analyses/{self.analysis.replace('.', '/')}.py"

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Job) and other.key == self.key

    def __ne__(self, other: object) -> bool:
        return not self == other  # A Struct's own would compare by identity.


class Conditions(Struct, frozen=True):
    """What every process of a run must know beside its job."""

    build: str = ""  # shared by the runs of one build
    redo_steps: bool = False  # a step's value counts only if this build made it
    timezone: str | None = None  # the site's, which decides what day it is
    installed: dict[str, str] = {}  # states that the builder has read
    is_private: bool = False  # its parameters are never published, so nor is what it writes
    shows_printing: bool = False  # what it prints is part of its page
    is_remote: bool = False  # on a cluster's worker
    # There, the builder's values of the environment variables that runs have asked for so far.
    variables: dict[str, str | None] = {}

    def of(self, job: Job) -> "Conditions":
        return replace(self, is_private=job.is_private, shows_printing=bool(job.program))


Cause: TypeAlias = Literal["new", "parameters", "changed", "always", "forced"]


class Reason(NamedTuple):
    """Why a job must run."""

    cause: Cause
    text: str


class StepRun(NamedTuple):
    """A step, or another post's analysis, that had to run for this job's sake."""

    name: str
    reason: str
    seconds: float


class WrittenFile(Struct):
    # "unseen" means only that it changed while the run had compiled code loaded.
    how: Literal["whole", "in place", "unseen"]
    digest: str = ""  # of its contents when the run ended
    is_kept: bool = False  # the cache has those contents, under the digest
    # The run looked for it first, as for a cache, and its parameters could have shaped it.
    may_cache_parameters: bool = True
    is_certain: bool = True  # an unseen write might yet be someone else's
    is_refilled: bool = False  # a database of which the run used no old table
    original: str | None = None  # for a private run, the key of what the file held before


class FilesRewritten(Exception):
    """An analysis changed a file that had already been used. Ask again, with a new `Probe`."""


class Outcome(Struct, frozen=True):
    job: Job
    result: str | None = None  # key of a Result
    error: PlayfairError | None = None
    reason: str | None = None  # why it ran; None when it came from the cache
    seconds: float = 0.0
    printed: str = ""
    data_files: dict[str, str] = {}  # path: digest
    cause: Cause | None = None  # the kind of `reason`, for code to act on
    steps: tuple[StepRun, ...] = ()
