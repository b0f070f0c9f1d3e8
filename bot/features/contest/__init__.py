"""The contest of priors."""
