"""Figures for every kind of dataset."""
