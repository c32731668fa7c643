"""The statistics that judge cards: against their cost or their other columns, and in pairs."""
