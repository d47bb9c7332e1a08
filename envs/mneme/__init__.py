"""Mneme space combat: 2d6 checks, crew functions, and damage by component.

Open Game Content; see licences/NOTICE.md. "Our ruling" marks what no source says. The SRD is
the System Reference Document that Mneme is a variant of.
"""
