"""The host's parts for plugins that have their own subcommands, files, pictures and pages.

Each is imported when it is first used. So that ``musicgram --help`` stays quick, a module of
subcommands takes them by ``lazy from musicgram.kit import …``.
"""

lazy from musicgram.cli.console import warn
lazy from musicgram.cli.options import jobs_options
lazy from musicgram.cli.progress import progress_bar
lazy from musicgram.cli.results import each_input, each_score, print_result
lazy from musicgram.errors import located, suggest
lazy from musicgram.exporters.colouring import coloured
lazy from musicgram.exporters.tikz import tikz_bytes
lazy from musicgram.files import PathLike, check_output, extension, files_in, read_file, write_file
lazy from musicgram.importers.base import text_of
lazy from musicgram.importers.notes.notation import ScoreSource, score_names
lazy from musicgram.importers.scores.exporting import exported
lazy from musicgram.learning.storage import open_state, save_state
lazy from musicgram.music.spelling import quality_tones
lazy from musicgram.pictures.drawing import (
    BLUE,
    FAINT,
    INK,
    MARGIN,
    ORANGE,
    RULE,
    Drawing,
    Label,
    Line,
    Part,
    box,
    tint,
)
lazy from musicgram.pictures.files import inline_svg, picture_bytes
lazy from musicgram.pictures.painting import draw_on, figure_bytes
lazy from musicgram.rendering.engraving import with_signs
lazy from musicgram.rendering.markup import text as html_text
lazy from musicgram.rendering.text import columns, printable
lazy from musicgram.report.notation import engrave
lazy from musicgram.report.page import page, page_data, player_script
lazy from musicgram.sharing.jobs import share_out, workers

__all__ = [
    "BLUE", "FAINT", "INK", "MARGIN", "ORANGE", "RULE", "Drawing", "Label", "Line", "Part",
    "PathLike", "ScoreSource", "box", "check_output", "coloured", "columns", "draw_on",
    "each_input", "each_score", "engrave", "exported", "extension", "figure_bytes", "files_in",
    "html_text", "inline_svg", "jobs_options", "located", "open_state", "page", "page_data",
    "picture_bytes", "player_script", "print_result", "printable", "progress_bar", "quality_tones",
    "read_file", "save_state", "score_names", "share_out", "suggest", "text_of", "tikz_bytes",
    "tint", "warn", "with_signs", "workers", "write_file",
]  # fmt: skip
