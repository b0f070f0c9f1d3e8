"""Posts about injuries, call-ups and trades."""
