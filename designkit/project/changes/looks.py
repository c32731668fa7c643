from designkit.project.changes.card_tables import save_look, save_role, save_sheets, templates_set_aside

__all__ = ["save_look", "save_role", "save_sheets", "templates_set_aside"]
