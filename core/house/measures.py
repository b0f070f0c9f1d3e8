"""Earlier seasons' pitches and contact, from Baseball Savant's leaderboards."""

from core.outcomes import Role

_PITCH_COUNTS = ("ball", "called_strike", "swinging_strike", "foul_tip", "foul", "hit_into_play")
# What to select on Savant's custom leaderboard.
SAVANT_COLUMNS = {
    Role.HITTER: (
        *(f"b_{name}" for name in _PITCH_COUNTS),
        *("oz_swing_percent", "z_swing_percent", "iz_contact_percent", "oz_contact_percent", "out_zone_percent"),
        *("pull_percent", "popups_percent", "linedrives_percent", "flyballs_percent", "sprint_speed"),
    ),
    Role.PITCHER: (
        *(f"p_{name}" for name in _PITCH_COUNTS),
        *("xba", "xiso", "barrel_batted_rate", "exit_velocity_avg", "launch_angle_avg", "popups_percent"),
        *("out_zone_percent", "edge_percent", "f_strike_percent", "z_swing_miss_percent", "oz_swing_miss_percent"),
        *(f"n_{kind}_formatted" for kind in ("fastball", "breaking", "offspeed")),
        *(
            f"{kind}_avg_{measure}"
            for kind in ("fastball", "breaking", "offspeed")
            for measure in ("speed", "spin", "break_x", "break_z_induced")
        ),
    ),
}
