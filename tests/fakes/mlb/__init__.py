"""A loopback MLB. Start with `server.FakeMlb`."""
