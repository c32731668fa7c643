"""Editing a card template as its text, so that all that an edit does not touch stays as it was written.

outline      where each element and each Jinja block stands in the text
splices      small changes to that text
bindings     the Jinja by which a value follows a column, written and read back
placing      from a box on the card to the attributes that put an element there
renaming     pointing a template at a column that has another header now
edits        what the editor can do to a template
plain_form   a ready-made look as a template with plain numbers
hard_cases   the cards on which a design is likeliest to fail
files        which file holds a side's design, and saving it
"""
