from drawing import draw, printed  # noqa: F401
