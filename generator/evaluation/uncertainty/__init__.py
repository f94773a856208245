"""Sums of cases, and the ranges that are drawn from them."""
