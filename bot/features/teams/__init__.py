"""A club's season: /team, /standings, what a game means, and clinches."""
