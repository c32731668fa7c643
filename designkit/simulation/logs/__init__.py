"""Recording a game move by move."""
