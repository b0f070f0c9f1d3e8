"""The kinds of stat. Each owns its likelihood, and the distribution of what is still to come."""
