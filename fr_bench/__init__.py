"""Experiments in face recognition with one picture a person."""

__version__ = "0.1.0"
