"""Semantic role labelling for the Hugging Face ecosystem."""
