"""Reads tickets from files."""
