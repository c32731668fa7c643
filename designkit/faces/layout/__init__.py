"""From a template's XML to positioned shapes, text and images."""
