"""A post's `lang`, and what a translation takes from the post that it translates."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from playfair.base.cache import key_of
from playfair.errors import PlayfairError, suggest
from playfair.model.config import Config
from playfair.model.post import Post
from playfair.project.posts import SUFFIXES, find_posts, slug_of
from playfair.wording.locales import checked_language

# With these the same, both posts ask for the same runs.
OF_THE_RUN = ("analysis", "editions", "explore", "series", "cache")
OF_THE_POST = ("authors", "date", "date_template", "starts", "ends")


def files_by_slug(root: Path) -> dict[str, str]:
    """By their folder and slug: "posts/promotion"."""
    return {f"{file.partition('/')[0]}/{slug_of(file)}": file for file in find_posts(root)}


def with_language(
    post: Post, config: Config, files: Callable[[], dict[str, str]], load: Callable[[str], Post]
) -> Post:
    """`files` gives `files_by_slug`, and `load` reads a file as it is written."""
    post = _checked(post, config)
    if not post.translation_of:
        return post
    file = _original_file(post, files())
    try:
        original = _checked(load(file), config)
    except PlayfairError:
        raise _error(post, f"{file}, which this translates, cannot be read") from None
    if original.translation_of:
        hint = f"Name the original: translation_of: {original.translation_of}"
        raise _error(post, f"{file} is itself a translation", hint)
    if (language := post.lang or config.language) == (original.lang or config.language):
        hint = "Give this post's own language, as in lang: de."
        raise _error(post, f'this post and {file} are both in "{language}"', hint)
    return _inheriting(post, original)


def _checked(post: Post, config: Config) -> Post:
    try:
        language = post.lang and checked_language(post.lang, config.catalogues)
    except PlayfairError as error:
        raise error.at(post.file, post.lines.get("lang")) from None
    return replace(post, lang=language) if language != post.lang else post


def _original_file(post: Post, files: dict[str, str]) -> str:
    folder, named = post.file.partition("/")[0], post.translation_of.strip("/")
    slug = slug_of(f"{folder}/{named}") if named.lower().endswith(SUFFIXES) else named
    file = files.get(f"{folder}/{slug.removeprefix(f'{folder}/')}")
    if file and file != post.file:
        return file
    others = (slug_of(f) for f in files.values() if f.startswith(f"{folder}/") and f != post.file)
    raise _error(post, f'there is no other "{named}" under {folder}/', suggest(slug, others))


def _inheriting(post: Post, original: Post) -> Post:
    """A notebook runs its own code, so neither gives nor takes an analysis."""
    shares_run = not (post.is_notebook or original.is_notebook)
    shares_run &= post.analysis in (None, original.analysis)
    taken = {
        name: getattr(original, name)
        for name in (*OF_THE_POST, *(OF_THE_RUN if shares_run else ()))
        if name not in post.lines and (name == "cache" or not getattr(post, name))
    }
    taken |= {"translation_of": original.slug, "draft": post.draft or original.draft}
    if shares_run:
        taken["params"] = original.params | post.params
    if original.series and post.date and "series" in taken:
        taken["date"] = None  # Each issue has its own.
    post = replace(post, key=key_of(post.key, repr(taken)), **taken)
    if post.is_article and not post.date and not post.series:
        raise PlayfairError('the front matter needs a "date"', file=post.file, line=1)
    return post


def _error(post: Post, message: str, hint: str | None = None) -> PlayfairError:
    return PlayfairError(message, file=post.file, line=post.lines.get("translation_of"), hint=hint)
