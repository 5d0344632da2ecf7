"""How relight3d's face model is made: `python -m recipes.relight3d --help`, from the plugins folder."""
