"""Every write to the disk. No other package writes, renames or removes a file.

outputs      what a command makes; replaces only what was made for the same game
manifest     which game each output was made for
release1     recognises the outputs of release 1, which kept no manifest
user_files   edits to the designer's files, and the files of a new game
records      JSON that is written and read again, with a format version
version_store  the kept versions of a game, and laying one out again
locks        one writer at a time
atomic       replacing several files, all or none
"""
