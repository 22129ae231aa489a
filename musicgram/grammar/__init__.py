"""Abstract context-free grammars and their products. A grammar knows no chart."""
