"""d20 starship combat: a ship's actions, its heroes' roles, and attacks against Defense.

Open Game Content; see licences/NOTICE.md. "Our ruling" marks what no source says.
"""
