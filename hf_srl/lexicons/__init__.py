"""Inventories of senses and roles: PropBank's frame files and VerbAtlas."""

from hf_srl.lexicons.propbank import Alias, Role, Roleset, read_examples, read_rolesets
from hf_srl.lexicons.verbatlas import VerbAtlas

__all__ = ["Alias", "Role", "Roleset", "VerbAtlas", "read_examples", "read_rolesets"]
