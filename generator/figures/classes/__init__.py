"""Figures for three or more classes."""
