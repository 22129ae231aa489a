"""Pictures: laid out once as plain data, then painted as SVG or by matplotlib."""
