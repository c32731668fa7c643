from designkit.graphics.images import DPI, png_bytes

__all__ = ["DPI", "png_bytes"]
