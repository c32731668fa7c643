"""The pages that designkit serves."""
