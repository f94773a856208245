"""Keeping a log without opening its file: `guess`, `resolve`, and the form under `serve`."""
