"""Options that several subcommands share."""

import click

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")
model = click.option(
    "--model",
    metavar="M",
    help="A saved model's file, or a name such as pc, tpc or rhythm. Join several with '+'.",
)


def model_files(model: str | None) -> list[str]:
    """List the paths that a ``--model`` may name, so that no output replaces one."""
    return [model, *model.split("+")] if model else []
