"""Reading what fans type: beliefs, results, marks, dates, stats and names."""
