"""Trees and dependency graphs of the harmony of lead sheets.

The public names are listed in ``__init__.pyi``. Each is imported when it is first used, so that
the command line starts quickly.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
