"""Figures for yes and no."""
