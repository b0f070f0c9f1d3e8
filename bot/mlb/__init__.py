"""MLB's Stats API and Baseball Savant: requests in, core types out."""
