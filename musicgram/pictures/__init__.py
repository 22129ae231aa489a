"""Pictures: laid out once as plain data, then painted as SVG or by matplotlib."""

import logging


def _is_not_cache_notice(record: logging.LogRecord) -> bool:
    return record.funcName != "_get_config_or_cache_dir"


# With no writable home, matplotlib takes a temporary folder, and says so in several lines. Every
# picture needs matplotlib, so it finds its folders here, with only that notice held back.
_log = logging.getLogger("matplotlib")
_log.addFilter(_is_not_cache_notice)
try:
    import matplotlib

    matplotlib.get_cachedir()
finally:
    _log.removeFilter(_is_not_cache_notice)
