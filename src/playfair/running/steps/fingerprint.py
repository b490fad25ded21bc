"""A digest of a value, or of a function with all the code and variables that it can reach.

It is the digest of a pickle, in which the project's functions, classes and modules are spelled out
instead of named. Equal values may now and then differ in digest, which costs only a computation.
"""

import functools
import hashlib
import importlib.util
import inspect
import os
import pickle
import random
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from types import CodeType, FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

from playfair.running.outputs import is_instance
from playfair.running.seeding import global_generators
from playfair.running.steps.code import Import, contents_of, references_in, words_in
from playfair.running.tracking.callers import is_project_file

# The objects of these libraries hold their data. Any other may only stand for a file.
SELF_CONTAINED = (
    "numpy",
    "pandas",
    "scipy",
    "sklearn",
    "statsmodels",
    "patsy",
    "cycler",
    "playfair",
)
SELF_CONTAINED_MODULES = ("pyarrow.lib", "polars.dataframe.frame", "polars.series.series")
# With these, code can reach a variable or a module that it does not name.
REACH_ANY_VARIABLE = frozenset(("globals", "eval", "exec"))
REACH_ANY_MODULE = ({"import_module"}, {"__import__"}, {"sys", "modules"}, {"__subclasses__"})
OWN = {"", "analyses"}
LOCKS = (type(threading.Lock()), type(threading.RLock()))
# Libraries fill a class with attributes of their own, of which these say what the author wrote.
DECLARATIONS = ("__annotations__", "__pydantic_fields__", "__slots__")


class Incomparable(Exception):
    """Holds the name of the type of a value that cannot be told from another."""


class Fingerprint:
    def __init__(self, value: object, texts: Iterable[str] = ()) -> None:
        """`texts` will be passed to the functions in `value`, and may name their variables."""
        pickler = _Pickler(texts, shares=False)
        try:
            self.digest = pickler.digest(value)
        except RecursionError:
            pickler = _Pickler(texts, shares=True)
            self.digest = pickler.digest(value)
        self.generators = list(pickler.generators.values())  # their states are not in the digest
        self.libraries = pickler.libraries
        # Something in it may give what a file held, with no read for tracking to see.
        self.holds_earlier_reads = pickler.holds_earlier_reads


class _Pickler(pickle.Pickler):
    def __init__(self, texts: Iterable[str], shares: bool) -> None:
        """Only with `shares` does it matter whether two equal parts are the same object."""
        self._hash = hashlib.sha256()
        super().__init__(SimpleNamespace(write=self._hash.update), 5, buffer_callback=self._buffer)
        self.fast = not shares
        self.generators: dict[int, Any] = {}
        self.libraries: set[str] = set()
        self.holds_earlier_reads = False
        self._words = {word for text in texts for word in words_in(text)}
        self._names: set[str] = set()
        self._visited: dict[int, int] = {}
        self._last: type = object

    def digest(self, value: object) -> str:
        try:
            self.dump(value)
        except Exception as error:
            # Without a memo, pickle reports a value that contains itself in one of two ways.
            if self.fast and isinstance(error, RecursionError | ValueError):
                raise RecursionError from None
            raise Incomparable(self._last.__name__) from None
        return self._hash.hexdigest()[:32]

    def _buffer(self, buffer: pickle.PickleBuffer) -> None:
        self._hash.update(b"%d:" % buffer.raw().nbytes)
        self._hash.update(buffer.raw())

    def reducer_override(self, value: Any) -> Any:
        if value is tuple:
            return NotImplemented
        self._last = type(value)
        parts = self._parts(value)
        return NotImplemented if parts is None else (tuple, ([type(value).__name__, parts],))

    def _parts(self, value: Any) -> object:
        """What stands for a value, or None for its ordinary pickle."""
        if isinstance(value, ModuleType | type | FunctionType):
            return self._definition(value)
        if isinstance(value, CodeType):
            return contents_of(value)
        if isinstance(value, MappingProxyType):
            return dict(value)
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, property):
            return [value.fget, value.fset]
        if isinstance(value, functools.cached_property):
            return [value.func]
        if isinstance(value, LOCKS) or value is os.environ:
            return []
        if is_generator(value):
            if value in global_generators():  # A step seeds these for itself.
                return []
            self.generators.setdefault(id(value), value)
            return [list(self.generators).index(id(value))]
        if is_instance(value, "pandas.DataFrame") and type(value).__module__.startswith("pandas"):
            # Column by column, as the same table can be laid out in memory in many ways.
            columns = [column.array for _, column in value.items()]
            return [value.columns, value.index, value.attrs, columns]
        return self._handle(value)

    def _handle(self, value: Any) -> object:
        """For an object that may have been opened or filled before the step began."""
        if is_instance(value, "sqlite3.Connection") and not value.total_changes:
            self.holds_earlier_reads = True
            return [tuple(row) for row in value.execute("pragma database_list")]
        if callable(value) and (wrapped := getattr(value, "__wrapped__", None)):
            self.holds_earlier_reads |= _is_projects(inspect.unwrap(value))  # functools.cache
            return [wrapped]
        module = str(type(value).__module__)
        package = module.partition(".")[0]
        is_plain = package in sys.stdlib_module_names or package in SELF_CONTAINED
        if not (is_plain or module in SELF_CONTAINED_MODULES or _is_projects(type(value))):
            self.holds_earlier_reads = True
        return None

    def _definition(self, value: Any) -> object:
        name = getattr(value, "__qualname__", value.__name__)
        module = name if isinstance(value, ModuleType) else str(value.__module__)
        is_closure = isinstance(value, FunctionType) and "<locals>" in name
        if not (_is_projects(value) or _is_projects(inspect.unwrap(value)) or is_closure):
            self.libraries.add(module.partition(".")[0])
            return [module, name]
        if isinstance(value, ModuleType):
            return self._module(value)
        if id(value) in self._visited:
            return [self._visited[id(value)]]
        self._visited[id(value)] = len(self._visited)
        return [module, name, self._class(value) if isinstance(value, type) else self._code(value)]

    def _code(self, function: FunctionType) -> object:
        code, closure = function.__code__, []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # The variable has no value yet.
                closure.append(cell.cell_contents)
        own = [code, function.__defaults__, function.__kwdefaults__, closure]
        if not _is_projects(function):
            return [*own, getattr(function, "__wrapped__", None)]
        references = references_in(code)
        if any(names <= references.names for names in REACH_ANY_MODULE):
            self._last = ModuleType
            raise TypeError
        self._names |= references.names
        self.libraries |= {each.module.partition(".")[0] for each in references.imports} - OWN
        imported = [_import(each, function.__globals__) for each in references.imports]
        return [*own, vars(function), self._variables(function), imported]

    def _variables(self, function: FunctionType) -> dict[str, object]:
        references, scope = references_in(function.__code__), function.__globals__
        if references.variables & REACH_ANY_VARIABLE:
            return _members(scope)
        texts = [*(references.texts - {function.__doc__}), *(function.__defaults__ or ())]
        texts += [scope.get(name) for name in references.variables]
        words = {word for text in texts if isinstance(text, str) for word in words_in(text)}
        names = references.variables | {w for w in words | self._words if _is_member(w)}
        return {name: scope[name] for name in sorted(names) if name in scope}

    def _class(self, kind: type) -> object:
        members = {
            name: repr(member) if name in DECLARATIONS else member
            for name, member in vars(kind).items()
            if name in DECLARATIONS
            or isinstance(member, FunctionType | staticmethod | classmethod | property)
            or not name.startswith(("__", "_abc_"))
        }
        return [type(kind), kind.__bases__, members]

    def _module(self, module: ModuleType) -> object:
        """All of it, as it may be passed on. Of a package, only the modules that the code names."""
        members = {
            name: member
            for name, member in _members(vars(module)).items()
            if name in self._names or not _is_submodule(member, module)
        }
        visit = hash((id(module), *members))
        if visit in self._visited:
            return [module.__name__]
        self._visited[visit] = len(self._visited)
        return [module.__name__, members]


def is_generator(value: object) -> bool:
    is_numpys = is_instance(value, "numpy.random.Generator", "numpy.random.RandomState")
    return is_numpys or type(value) is random.Random


def _is_projects(value: Any) -> bool:
    if isinstance(value, FunctionType):
        file = value.__code__.co_filename
        return is_project_file(file) or (file == "<string>" and _is_projects(_module_of(value)))
    if isinstance(value, type):
        return _is_projects(_module_of(value))
    if not isinstance(value, ModuleType):
        return False
    places = [vars(value).get("__file__"), *vars(value).get("__path__", ())]
    return value.__name__ == "__main__" or any(is_project_file(str(place)) for place in places)


def _module_of(value: Any) -> ModuleType | None:
    return sys.modules.get(value.__module__)


def _is_submodule(member: object, package: ModuleType) -> bool:
    return isinstance(member, ModuleType) and member.__name__.startswith(f"{package.__name__}.")


def _is_member(name: str) -> bool:
    return name != "analyze" and not name.startswith("__")


def _members(scope: dict[str, Any]) -> dict[str, object]:
    return {name: scope[name] for name in sorted(scope) if _is_member(name)}


def _import(statement: Import, scope: dict[str, Any]) -> object:
    """What an import inside a function gives, if it is the project's own."""
    name, names, level = statement
    with suppress(ImportError, ValueError):
        top = name.partition(".")[0]
        if not level:
            spec = importlib.util.find_spec(top)
            places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
            if not any(is_project_file(str(place)) for place in places):
                return spec is not None
        module = __import__(name, scope, None, names or ("__name__",), level)
        return [getattr(module, each, None) for each in names] if names else module
    return None
