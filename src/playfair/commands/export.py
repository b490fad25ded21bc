"""`playfair export`: one post, at any parameters, as PDF, Word, slides or a message."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from playfair.base.files import write_whole
from playfair.base.slugs import slugify
from playfair.building.analyses import Analyses
from playfair.building.builder import Builder
from playfair.building.choosing import one_post
from playfair.building.claims import false_claims
from playfair.building.open_project import OpenProject
from playfair.building.problems import Problems
from playfair.building.revisions import history_of
from playfair.building.variants import Variant, as_typed, own_variant
from playfair.errors import ManyErrors, PlayfairError, suggest
from playfair.exporting.export import SUFFIXES, Exporter
from playfair.exporting.subject import Publication, Subject
from playfair.history.sameness import is_same, parameters_of
from playfair.model.article import Article, Body
from playfair.model.plain import Plain
from playfair.model.post import Post
from playfair.model.site import BuiltPost, Page, Revision

Name = tuple[str, ...]  # the words that follow the slug in the name of a file


class Request(Struct, frozen=True):
    slug: str
    to: str
    typed: dict[str, str]  # the -P values
    is_all: bool = False
    revision: int | None = None
    file: Path | None = None


def export(project: OpenProject, request: Request) -> None:
    post, typed = one_post(project, request.slug, request.typed)
    try:
        exporter = exporter_for(project, request.to, post.lang)
        subjects = _subjects(project, post, replace(request, typed=typed))
        paths = [_destination(post, name, request) for name in subjects]
        with ThreadPoolExecutor(project.jobs) as threads:
            made = threads.map(exporter.export, subjects.values())
            for path, content in zip(paths, made, strict=True):
                write_whole(path, content)
                project.report.say("exported", str(path))
        for note in exporter.notes():
            project.report.say("note", note)
    except PlayfairError as error:
        is_placed = error.file or isinstance(error, ManyErrors)
        raise error if is_placed else error.at(post.file, None) from None


def exporter_for(project: OpenProject, to: str, lang: str = "") -> Exporter:
    site = Publication(project.root, project.config.in_language(lang), project.cache)
    return Exporter(site, to, lambda svg: project.drawer.png(svg, "print"))


def _destination(post: Post, name: Name, request: Request) -> Path:
    suffix, file = SUFFIXES[request.to], request.file
    words = [post.slug.replace("/", "-"), *name]
    words += [f"revision-{request.revision}"] if request.revision else []
    words += ["slides"] if request.to == "slides" else []
    if request.is_all and file and (file.is_file() or file.suffix.lower() == suffix):
        raise PlayfairError("--all makes several files, so -o must name a folder", file=str(file))
    if file is None or file.is_dir() or request.is_all:
        return (file or Path()) / f"{'-'.join(words)}{suffix}"
    if file.exists() and file.suffix.lower() != suffix:
        hint = f"Choose a name that ends in {suffix}."
        raise PlayfairError("this is another kind of file, and is kept", file=str(file), hint=hint)
    return file


def _subjects(project: OpenProject, post: Post, request: Request) -> dict[Name, Subject]:
    """All are found before any is exported, so that a false claim in one stops them all."""
    typed = request.typed
    if request.revision:
        return _as_recorded(project, post, request)
    if not request.is_all:
        return {tuple(map(slugify, typed.values())): find_subject(project, post, typed)}
    built = _published(project, post)
    others = {name: text for name, text in typed.items() if name not in post.editions}
    pages = [page for page in built.pages if typed.items() - others.items() <= page.edition.items()]
    if not pages:
        raise PlayfairError("no edition has these values", file=post.file)
    if others:
        more = tuple(map(slugify, others.values()))
        return {
            (*_name(post, page.address), *more): find_subject(project, post, page.edition | others)
            for page in pages
        }
    if errors := false_claims(BuiltPost(post, pages[0], pages[1:])):
        raise ManyErrors(errors)
    return {_name(post, page.address): _as_published(project, post, page) for page in pages}


def _name(post: Post, address: str) -> Name:
    """Two values that are joined by a hyphen could be another edition's two, so they get two."""
    below = address.removeprefix(post.address).split("/")[:-1]
    return ("--".join(below),) if any("-" in each for each in below) else tuple(below)


def _as_published(project: OpenProject, post: Post, page: Page) -> Subject:
    address = None if project.why_held_back(post) else page.address
    return Subject(
        post, page.article, address, address, _setting(project, page.article, page.edition)
    )


def _setting(project: OpenProject, article: Article, values: dict[str, str]) -> str:
    known = project.cache.read_json(article.body, Body)["parameters"] if values else {}
    labels = {name: parameter["label"] for name, parameter in known.items()}
    return ", ".join(f"{labels.get(name, name)}: {text}" for name, text in values.items())


def _as_recorded(project: OpenProject, post: Post, request: Request) -> dict[Name, Subject]:
    """Nothing runs: a revision holds all that it showed."""
    typed, subjects, numbers = request.typed, {}, set[int]()
    for below, revisions in history_of(post, project).revisions.items():
        edition = revisions[-1].edition
        if typed.items() <= edition.items() if request.is_all else typed == edition:
            numbers |= {revision.number for revision in revisions}
            for revision in revisions:
                if revision.number == request.revision:
                    subject = _revision(project, post, post.address + below, revision, revisions)
                    subjects[_name(post, post.address + below)] = subject
    if not subjects:
        hint = f"It has {', '.join(map(str, sorted(numbers)))}." if numbers else None
        message = f"this {'edition' if typed else 'post'} has no revision {request.revision}"
        raise PlayfairError(message, file=post.file, hint=hint)
    return subjects


def _revision(
    project: OpenProject, post: Post, address: str, revision: Revision, revisions: list[Revision]
) -> Subject:
    has_own_page = not post.issue or revisions[-1].number > 1
    own = f"{address}revisions/{revision.number}/" if has_own_page else address
    setting = _setting(project, revision.article, revision.edition)
    is_superseded = revision is not revisions[-1]
    return Subject(post, revision.article, own, address, setting, revision, is_superseded)


def find_subject(project: OpenProject, post: Post, typed: dict[str, str]) -> Subject:
    if post.frozen:
        return _as_frozen(project, post, typed)
    problems = Problems()
    variant = _variant(project, post, typed, problems)
    article = Builder(project, problems).article(variant)
    problems.raise_any()
    assert article
    if not all(claim["holds"] for claim in article.claims):
        _refuse_if_published(project, post, article)
    setting = _setting(project, article, typed)
    current = None if project.why_held_back(post) else variant.address
    address = current if typed.keys() == variant.edition.keys() else None
    return Subject(post, article, address, current, setting)


def _variant(
    project: OpenProject, post: Post, typed: dict[str, str], problems: Problems
) -> Variant:
    """With each value as the post lists it, if it does, so that the build's run serves."""
    variant = own_variant(post)
    for name in typed if not variant.job else ():
        if name not in (known := [*post.params, *post.editions, *post.explore]):
            message = f'there is no parameter "{name}"'
            raise PlayfairError(message, file=post.file, hint=suggest(name, known))
    if wanted := {name: text for name, text in typed.items() if name in post.editions}:
        editions = Analyses(project, problems).editions([post])
        variant = next((edition for edition in editions if edition.edition == wanted), variant)
    params: dict[str, Plain] = {}
    for name, text in typed.items():
        listed = [*post.explore.get(name, ()), variant.params.get(name, text)]
        is_listed = name in post.explore or name in variant.params
        if is_listed and (same := [value for value in listed if as_typed(value) == text]):
            params[name] = same[-1]
    unlisted = {name: text for name, text in typed.items() if name not in params}
    params = variant.params | params | unlisted
    return replace(variant, params=params, text_params=frozenset(unlisted))


def _published(project: OpenProject, post: Post) -> BuiltPost:
    problems = Problems()
    built_posts = Builder(project, problems).pages([post])
    problems.raise_any()
    return built_posts[0]


def _refuse_if_published(project: OpenProject, post: Post, article: Article) -> None:
    """At any other parameters, a false claim is only marked."""

    def parameters(of: Article) -> Plain:
        return parameters_of(project.cache.read_json(of.body, Body))

    built = _published(project, post)
    for page in built.pages:
        is_this = is_same(parameters(page.article), parameters(article))
        if is_this and (errors := false_claims(BuiltPost(post, page))):
            raise ManyErrors(errors)


def _as_frozen(project: OpenProject, post: Post, typed: dict[str, str]) -> Subject:
    built = _published(project, post)
    page = next((page for page in built.pages if page.edition == typed), None)
    if page is None:
        message = "this post is frozen, so -P can only choose one of its editions"
        raise PlayfairError(message, file=post.file, line=post.lines.get("frozen"))
    if errors := false_claims(BuiltPost(post, page)):
        raise ManyErrors(errors)
    return _as_published(project, post, page)
