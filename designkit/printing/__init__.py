"""Cards and other components as sheets, boxes, images and files for shops and virtual tables."""
