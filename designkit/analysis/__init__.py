"""Metrics, findings, comparisons, tuning and odds."""
