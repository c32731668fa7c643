"""One module for each command, named after it.

`--help` imports every one of them, so each imports the rest of the package inside its functions.
"""
