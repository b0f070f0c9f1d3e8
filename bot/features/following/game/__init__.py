"""One game as every post sees it: its course, who did what, and the words for them."""
