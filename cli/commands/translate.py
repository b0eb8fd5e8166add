"""`riskctl translate`: writes the catalogue in which a rule file's text is translated."""

from pathlib import Path
from typing import Annotated

import typer

from ...dsl.sources import Bundle, catalogue_path, read
from ...dsl.support.errors import InputError, Source
from ...dsl.support.files import write_output
from ...dsl.support.messages import counted
from ..locale.choice import base_code, languages
from ..locale.language import ENGLISH
from ..output import report, say

app = typer.Typer()


@app.command()
def translate(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A packet, a map, or a rule set's main file.")],
    language: Annotated[str, typer.Option(metavar="CODE", help="The language to translate into.")] = "fa",
) -> None:
    """Write a gettext catalogue beside a rule file, with an entry for each text to translate.

    Run it again after a change: it adds the new texts at the end, and changes nothing else.
    """
    from ...dsl.catalogues import catalogue_problems
    from ...engine.box.loading import MAIN
    from ..locale import catalogue, rule_texts
    from ..locale.rule_texts import own_originals

    code, others = base_code(language), [each for each in languages() if each != ENGLISH]
    if code not in others:
        template = "riskctl has no translation into `{name}`."
        advice = f"There are: {', '.join(others)}."
        raise InputError("unknown_language", template, name=language, advice=advice)
    file = file / MAIN if file.is_dir() else file
    originals, path = own_originals(Bundle.read(file)), catalogue_path(file, code)
    # The names that the base rules use too, such as `land`, are translated already.
    known = catalogue.of_the_common_rules(code)
    originals = [each for each in originals if each.text not in known.words.get(each.context or "", ())]
    before = read(path) if path.exists() else Source(str(path), rule_texts.new_catalogue(code))
    data = path.read_bytes() if path.exists() else before.text.encode()
    if b"\0" in data or data.decode(errors="ignore").encode() != data:
        raise InputError("not_utf_8", "`{path}` is not in UTF-8.", advice="Save it again so.", path=path)
    entries, missing = rule_texts.additions(before, originals)
    if b"\r\n" in data:
        entries = entries.replace("\n", "\r\n")
    write_output(path, data + entries.encode(), lambda path, head: True)
    one, many = "{path}: {count} text has no translation.", "{path}: {count} texts have no translation."
    say(counted(len(missing), one, many, path=path))
    if problems := catalogue_problems(before):
        report(problems)
        raise typer.Exit(1)
