"""The tagger: one encoder pass gives every predicate, sense and argument of a sentence."""
