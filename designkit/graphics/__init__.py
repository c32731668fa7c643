"""The display list, colours and images, and writing them as PDF or pixels."""
