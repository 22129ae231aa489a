"""The ``musicgram`` command: it loads the plugins, and hands over to a subcommand of theirs."""

import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn
lazy from logging import ERROR, getLogger

import click

from musicgram.cli.console import ARGUMENTS, complain, is_lost_output, warn
from musicgram.cli.failures import as_error
from musicgram.errors import MusicgramError, UnknownNameError, suggest
from musicgram.registry import Registry


class _App(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_registry(ctx).working("command"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        registry = _registry(ctx)
        if cmd_name not in registry.names("command"):
            advice = suggest(cmd_name, registry.names("command"))
            raise UnknownNameError(f"there is no command {cmd_name!r}. {advice}")
        command: click.Command = registry.get("command", cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """Run a subcommand. Broken plugins are reported, but stop nothing that can do without."""
        failures = _registry(ctx).failures
        asked_for = [name for name in failures if name in ctx.params["plugins"]]
        if asked_for and ctx.params["debug"]:
            raise failures[asked_for[0]].__cause__ or failures[asked_for[0]]
        getLogger("matplotlib").setLevel(ERROR)  # it tells at length of a cache that it cannot keep
        ctx.meta[ARGUMENTS] = list(ctx.args)
        try:
            super().invoke(ctx)
        except click.ClickException, click.exceptions.Exit, click.Abort:
            raise
        except UnknownNameError:
            if not asked_for:  # else the broken plugin is the cause, and is reported below
                raise
        except Exception as error:
            raise as_error(error) from None
        finally:
            for name, failure in failures.items():
                (complain if name in asked_for else warn)(str(failure))
        ctx.exit(bool(asked_for))


def _registry(ctx: click.Context) -> Registry:
    if ctx.obj is None:
        ctx.obj = Registry(dict.fromkeys(ctx.params.get("plugins", ())))
    registry: Registry = ctx.obj
    return registry


@click.group(cls=_App, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--plugin", "plugins", multiple=True, is_eager=True, metavar="FILE.py",
    help="Run this plugin file first. Can be repeated.",
)  # fmt: skip
@click.option("--debug", is_flag=True, help="Show the traceback of an unexpected error.")
@click.version_option(package_name="musicgram", message="musicgram %(version)s")
def app(plugins: Sequence[str], debug: bool) -> None:
    """Turn a lead sheet into a tree and a dependency graph of its harmony.

    \b
      musicgram analyze example:blues
      musicgram analyze tune.musicxml -o graph.svg
      musicgram analyze --chords "Dm7 G7 | Cmaj7"
    """


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run the command line. The exit status is 0, 1 if something failed, or 2 for wrong usage."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        try:
            status = app.main(arguments, "musicgram", standalone_mode=False)
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            status = 2
        except click.ClickException as error:
            context = getattr(error, "ctx", None)
            hint = f" See '{context.command_path} --help'." if context else ""
            complain(error.format_message() + hint)
            status = error.exit_code
        except click.Abort:
            status = 130
        except MusicgramError as error:
            complain(str(error))
            status = 2 if isinstance(error, UnknownNameError) else 1
        except OSError as error:
            if not is_lost_output(error):
                raise
            # What is still in the buffer would fail again, when Python ends.
            with open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), sys.stdout.fileno())
            complain(f"standard output: {error.strerror}.")
            status = 1
    sys.exit(status)
