"""Models that write a sentence out with its roles in brackets, one sequence per predicate."""
