"""Choosing among options, for any game, knowing no more than the player could."""
