"""The built-in plugins. They use `facepad.plugin` and entry points, like any others."""
