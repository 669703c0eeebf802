"""`webst sources`: checking search services, and the cache of their replies."""

from typing import Annotated

import typer

from webst_core.cli import options
from webst_core.cli.output import print_json, print_lines, print_table, progress_bars

app = typer.Typer(help="Check a search source, or clear the cache.", no_args_is_help=True)


@app.command()
def check(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="By default, all that are set up."),
    ] = None,
    source: options.Source = None,
    query: Annotated[str, typer.Option(help="What to search for.")] = "water",
    language: Annotated[str, typer.Option(help="A code such as es.")] = "en",
    as_json: options.Json = False,
) -> None:
    """Send one search to each source, and say how it answered. Exits with 1 if any failed."""
    from webst_core.sources.checking import check_source
    from webst_core.sources.registry import offered, parse_sources
    from webst_core.text.language_codes import check_language

    given = [part for name in (*(names or ()), *(source or ())) for part in parse_sources([name])]
    with progress_bars() as emit:
        checks = [
            check_source(n, check_language(language), query, emit) for n in given or offered()
        ]
    if as_json:
        print_json({"ok": all(each.ok for each in checks), "sources": checks})
    else:
        for each in checks:
            print_lines(f"{'OK' if each.ok else 'FAILED'}: {each.source}. {each.message}")
            if each.sample:
                print_lines(f"  {each.sample[:200]}")
    if not all(each.ok for each in checks):
        raise typer.Exit(1)


@app.command()
def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Empty it.")] = False,
    as_json: options.Json = False,
) -> None:
    """Show the cache that the commands and Python use. Each project has one of its own."""
    from webst_core.caching import PURPOSES, Cache
    from webst_core.records import bytes_in

    caches = {purpose: Cache(purpose) for purpose in PURPOSES}
    if clear:
        for each in caches.values():
            each.clear()
    sizes = {name: {"entries": len(c), "bytes": bytes_in(c.folder)} for name, c in caches.items()}
    if as_json:
        print_json(sizes)
    else:
        print_table(["Cache", "Entries", "Bytes"], [(k, *v.values()) for k, v in sizes.items()])
