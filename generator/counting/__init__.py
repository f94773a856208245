"""Counts a log where it lives, so that only totals and a few rows are ever held in memory."""
