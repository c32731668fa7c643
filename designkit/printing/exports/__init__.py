"""Files for print shops and virtual tables, a module for each target."""
