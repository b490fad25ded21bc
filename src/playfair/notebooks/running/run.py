"""What running a notebook gives, in whichever way it ran."""

from msgspec import Struct

from playfair.model.plain import PlainPhrase
from playfair.model.result import Parameter, Verdict
from playfair.notebooks.parts import JupyterOutput


class NotebookRun(Struct):
    outputs: dict[str, list[JupyterOutput]] = {}  # by the part's name
    verdicts: dict[str, Verdict] = {}  # likewise
    parameters: dict[str, Parameter] = {}
    phrases: dict[str, PlainPhrase] = {}
    libraries: dict[str, str] = {}
    files: dict[str, str] = {}  # that HTML links to: path in the site, key
