"""The command that writes a notice for every unfavourable row of a table."""

from contextlib import closing
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from actions.languages.folders import ENGLISH
from bot.cli.access import LanguageCode, Version
from bot.cli.command_setup import Home, plain_errors, progress, settings_with, with_count
from bot.cli.terminal import plain

FAULTS_SHOWN = 20

Scheduler = Annotated[str | None, typer.Option(help="The address of a Dask cluster to work on.")]
WorkerCount = Annotated[int | None, typer.Option(min=1, help="How many local cores to use. All by default.")]

commands = typer.Typer()


@commands.command()
def notices(
    system: str,
    table: Path,
    out: Annotated[Path, typer.Option(help="The folder for the notices and their summary.")],
    scheduler: Scheduler = None,
    workers: WorkerCount = None,
    version: Version = None,
    language: LanguageCode = None,
    home: Home = None,
) -> None:
    """Write a notice for every unfavourable row. Run it again to go on after an interruption."""
    console = Console(stderr=True, soft_wrap=True)
    with plain_errors():
        from actions.notices.folder import BAD_ROWS, SUMMARY, NoticeFolder
        from actions.notices.notice import Sender
        from actions.notices.records import decided_rows
        from actions.notices.run import write_notices
        from actions.notices.workers import dask_workers, local_workers
        from actions.operations.cases import named_version
        from actions.systems.rows import read_rows

        settings = settings_with(home=home)
        catalogue = settings.catalogue()
        found = named_version(catalogue, system, version or "current")
        lines, is_chosen = read_rows(found, table), version is not None
        rows = decided_rows(
            settings.store(), catalogue, found, lines, is_chosen=is_chosen, language=language or ENGLISH
        )
        versions, current = catalogue.folder_of(found).parent, catalogue.description(system)
        sender = Sender(current.contact or settings.contact, current.notice, date.today())
        made_with = f"{found.name} {found.versions.engine} {sender.contact} {sender.letter} {current.languages}"
        with (
            dask_workers(versions, scheduler) if scheduler else local_workers(versions, workers) as pool,
            closing(NoticeFolder(out, made_with)) as folder,
            Progress(
                BarColumn(), TextColumn("{task.completed:,.0f} rows"), TimeElapsedColumn(), console=console
            ) as bar,
        ):
            task = bar.add_task("", total=None)

            def advance(count: int) -> None:
                bar.advance(task, count)
                if count > 1 and not console.is_terminal:  # a log has no bar to redraw
                    progress(f"{bar.tasks[0].completed:,.0f} rows done")

            counts = write_notices(rows, folder, pool, sender, current.languages, advance)
            faults = list(islice(folder.faults(), FAULTS_SHOWN))
    for row, case, fault in faults:
        console.print(plain(f"Row {row}{f' ({case})' if case else ''} has no notice. {fault}", "red"))
    for warning, count in folder.warnings.items():
        console.print(plain(f"{with_count(count, 'row')}: {warning}", "yellow"))
    print(f"{with_count(counts.notices, 'notice')}, listed in {out / SUMMARY}.")
    if counts.bad:
        print(f"Some rows are bad, and have none. They are all in {out / BAD_ROWS}.")
    told = f"{with_count(counts.notices, 'notice')}, {counts.favourable:,} favourable, {counts.bad:,} bad"
    print(f"{with_count(counts.rows, 'row')}: {told}.")
