"""Figures for a log of a person's own guesses."""
