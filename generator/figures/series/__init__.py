"""Figures for series."""
