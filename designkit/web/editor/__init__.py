"""The live page's Design tab. The page holds the text being edited, and sends it with each request."""
