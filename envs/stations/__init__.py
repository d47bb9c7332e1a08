"""Starship combat by crew stations, compatible with fifth edition.

The stations, their actions and their standing rules follow the crew text; d20 rolls follow the
SRD 5.1 (see licences/NOTICE.md). "Our ruling" marks what neither says.
"""
