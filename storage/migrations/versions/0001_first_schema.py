"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "chases",
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("stat", sa.String(), nullable=False),
        sa.Column("threshold", sa.Double(), nullable=False),
        sa.Column("at_least", sa.Boolean(), nullable=False),
        sa.Column("scope_id", sa.BigInteger(), nullable=False),
        sa.Column("parent_id", sa.BigInteger(), nullable=False),
        sa.Column("opening", sa.Double(), nullable=False),
        sa.Column("told", sa.Double(), nullable=False),
        sa.Column("judged", sa.String(), nullable=False),
        sa.Column("settled_on", sa.Date(), nullable=True),
        sa.PrimaryKeyConstraint(
            "channel_id", "season", "player_id", "stat", "threshold", "at_least", name=op.f("pk_chases")
        ),
    )
    op.create_index(op.f("ix_chases_player_id"), "chases", ["player_id"], unique=False)
    op.create_index(op.f("ix_chases_scope_id"), "chases", ["scope_id"], unique=False)
    op.create_table(
        "contest_calls",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("scope_id", sa.BigInteger(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("stat", sa.String(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.Column("changes", sa.Integer(), nullable=False),
        sa.Column("scored", sa.Integer(), nullable=False),
        sa.Column("points", sa.Double(), nullable=False),
        sa.Column("pa", sa.Integer(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.Column("stakes", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_contest_calls")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_contest_calls_live",
        "contest_calls",
        ["user_id", "season", "player_id", "scope_id"],
        unique=True,
        sqlite_where=sa.text("ended_at IS NULL"),
        postgresql_where=sa.text("ended_at IS NULL"),
    )
    op.create_index(op.f("ix_contest_calls_player_id_season"), "contest_calls", ["player_id", "season"], unique=False)
    op.create_index(
        op.f("ix_contest_calls_scope_id_season_user_id"),
        "contest_calls",
        ["scope_id", "season", "user_id"],
        unique=False,
    )
    op.create_index(
        "ix_contest_calls_unscored",
        "contest_calls",
        ["scope_id", "player_id"],
        unique=False,
        sqlite_where=sa.text("scored < changes"),
        postgresql_where=sa.text("scored < changes"),
    )
    op.create_index(op.f("ix_contest_calls_user_id"), "contest_calls", ["user_id"], unique=False)
    op.create_table(
        "contest_places",
        sa.Column("scope_id", sa.BigInteger(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("points", sa.Double(), nullable=False),
        sa.Column("calls", sa.Integer(), nullable=False),
        sa.Column("since", sa.Double(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("scope_id", "season", "user_id", name=op.f("pk_contest_places")),
    )
    op.create_index(op.f("ix_contest_places_user_id"), "contest_places", ["user_id"], unique=False)
    op.create_table(
        "contests",
        sa.Column("scope_id", sa.BigInteger(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=True),
        sa.Column("closed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("scope_id", "season", name=op.f("pk_contests")),
    )
    op.create_table(
        "custom_players",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("scope_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("position", sa.String(), nullable=False),
        sa.Column("season_pa", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_custom_players")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_custom_players_scope_id"), "custom_players", ["scope_id"], unique=False)
    op.create_table(
        "deletions",
        sa.Column("user_hash", sa.String(length=64), nullable=False),
        sa.Column("deleted_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("user_hash", name=op.f("pk_deletions")),
    )
    op.create_table(
        "entries",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("scope_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("reach", sa.String(), nullable=False),
        sa.Column("outcomes", sa.Text(), nullable=False),
        sa.Column("entered_at", sa.Double(), nullable=False),
        sa.Column("follows", sa.Integer(), nullable=False),
        sa.Column("counted", sa.Boolean(), nullable=False),
        sa.Column("so", sa.Integer(), nullable=False),
        sa.Column("bb", sa.Integer(), nullable=False),
        sa.Column("ibb", sa.Integer(), nullable=False),
        sa.Column("hbp", sa.Integer(), nullable=False),
        sa.Column("single", sa.Integer(), nullable=False),
        sa.Column("double", sa.Integer(), nullable=False),
        sa.Column("triple", sa.Integer(), nullable=False),
        sa.Column("hr", sa.Integer(), nullable=False),
        sa.Column("out", sa.Integer(), nullable=False),
        sa.Column("sf", sa.Integer(), nullable=False),
        sa.Column("sh", sa.Integer(), nullable=False),
        sa.Column("ci", sa.Integer(), nullable=False),
        sa.Column("outs_recorded", sa.Integer(), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.Column("starts", sa.Integer(), nullable=False),
        sa.Column("ground_outs", sa.Integer(), nullable=False),
        sa.Column("air_outs", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_entries")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_entries_scope_id_id"), "entries", ["scope_id", "id"], unique=False)
    op.create_index(
        op.f("ix_entries_scope_id_player_id_season"), "entries", ["scope_id", "player_id", "season"], unique=False
    )
    op.create_index(op.f("ix_entries_user_id"), "entries", ["user_id"], unique=False)
    op.create_table(
        "follows",
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("is_team", sa.Boolean(), nullable=False),
        sa.Column("target_id", sa.BigInteger(), nullable=False),
        sa.Column("scope_id", sa.BigInteger(), nullable=False),
        sa.Column("parent_id", sa.BigInteger(), nullable=False),
        sa.Column("mode", sa.String(), nullable=False),
        sa.Column("stat_key", sa.String(), nullable=True),
        sa.Column("threads", sa.Boolean(), nullable=False),
        sa.Column("since", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("channel_id", "is_team", "target_id", name=op.f("pk_follows")),
    )
    op.create_index(op.f("ix_follows_scope_id"), "follows", ["scope_id"], unique=False)
    op.create_index(
        op.f("ix_follows_target_id_is_team_channel_id"), "follows", ["target_id", "is_team", "channel_id"], unique=False
    )
    op.create_table(
        "game_lines",
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("game_id", sa.BigInteger(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("final", sa.Boolean(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("level", sa.Integer(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=True),
        sa.Column("home_id", sa.Integer(), nullable=True),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("seen_at", sa.Double(), nullable=False),
        sa.Column("turns", sa.LargeBinary(), nullable=False),
        sa.Column("so", sa.Integer(), nullable=False),
        sa.Column("bb", sa.Integer(), nullable=False),
        sa.Column("ibb", sa.Integer(), nullable=False),
        sa.Column("hbp", sa.Integer(), nullable=False),
        sa.Column("single", sa.Integer(), nullable=False),
        sa.Column("double", sa.Integer(), nullable=False),
        sa.Column("triple", sa.Integer(), nullable=False),
        sa.Column("hr", sa.Integer(), nullable=False),
        sa.Column("out", sa.Integer(), nullable=False),
        sa.Column("sf", sa.Integer(), nullable=False),
        sa.Column("sh", sa.Integer(), nullable=False),
        sa.Column("ci", sa.Integer(), nullable=False),
        sa.Column("outs_recorded", sa.Integer(), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.Column("starts", sa.Integer(), nullable=False),
        sa.Column("ground_outs", sa.Integer(), nullable=False),
        sa.Column("air_outs", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "season", "role", "game_id", name=op.f("pk_game_lines")),
    )
    op.create_index(op.f("ix_game_lines_game_id"), "game_lines", ["game_id"], unique=False)
    op.create_index(op.f("ix_game_lines_season_day"), "game_lines", ["season", "day"], unique=False)
    op.create_table(
        "games",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("starts_at", sa.Double(), nullable=False),
        sa.Column("home_id", sa.Integer(), nullable=False),
        sa.Column("away_id", sa.Integer(), nullable=False),
        sa.Column("home_name", sa.String(), nullable=False),
        sa.Column("away_name", sa.String(), nullable=False),
        sa.Column("home_score", sa.Integer(), nullable=False),
        sa.Column("away_score", sa.Integer(), nullable=False),
        sa.Column("level", sa.Integer(), nullable=False),
        sa.Column("detail", sa.String(), nullable=False),
        sa.Column("postponed_from", sa.Date(), nullable=True),
        sa.Column("due_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_games")),
    )
    op.create_index(op.f("ix_games_away_id_day"), "games", ["away_id", "day"], unique=False)
    op.create_index(op.f("ix_games_day"), "games", ["day"], unique=False)
    op.create_index(op.f("ix_games_due_at"), "games", ["due_at"], unique=False)
    op.create_index(op.f("ix_games_home_id_day"), "games", ["home_id", "day"], unique=False)
    op.create_table(
        "notes",
        sa.Column("name", sa.String(length=100), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_notes")),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("key", sa.String(length=100), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("scope_id", sa.BigInteger(), nullable=False),
        sa.Column("group_key", sa.String(length=100), nullable=False),
        sa.Column("kind", sa.String(length=10), nullable=False),
        sa.Column("state", sa.String(length=10), nullable=False),
        sa.Column("card", sa.LargeBinary(), nullable=True),
        sa.Column("digest", sa.String(length=32), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("thread_name", sa.String(length=100), nullable=True),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("due_at", sa.Float(), nullable=True),
        sa.Column("changed", sa.Boolean(), nullable=False),
        sa.Column("carrier_id", sa.BigInteger(), nullable=True),
        sa.Column("tried_at", sa.Float(), nullable=True),
        sa.Column("sent_to", sa.BigInteger(), nullable=True),
        sa.Column("message_id", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_outbox")),
        sa.UniqueConstraint("key", "channel_id", name=op.f("uq_outbox_key_channel_id")),
    )
    op.create_index(
        op.f("ix_outbox_carrier_id"),
        "outbox",
        ["carrier_id"],
        unique=False,
        sqlite_where=sa.text("carrier_id IS NOT NULL"),
        postgresql_where=sa.text("carrier_id IS NOT NULL"),
    )
    op.create_index(
        op.f("ix_outbox_channel_id_due_at_scope_id"),
        "outbox",
        ["channel_id", "due_at", "scope_id"],
        unique=False,
        sqlite_where=sa.text("due_at IS NOT NULL"),
        postgresql_where=sa.text("due_at IS NOT NULL"),
    )
    op.create_index(
        op.f("ix_outbox_group_key_kind_channel_id"), "outbox", ["group_key", "kind", "channel_id"], unique=False
    )
    op.create_index(op.f("ix_outbox_scope_id"), "outbox", ["scope_id"], unique=False)
    op.create_table(
        "paused_channels",
        sa.Column("channel_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("scope_id", sa.BigInteger(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("since", sa.Float(), nullable=False),
        sa.Column("retry_at", sa.Float(), nullable=True),
        sa.PrimaryKeyConstraint("channel_id", name=op.f("pk_paused_channels")),
    )
    op.create_index(op.f("ix_paused_channels_scope_id"), "paused_channels", ["scope_id"], unique=False)
    op.create_table(
        "players",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("position", sa.String(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=True),
        sa.Column("birth_date", sa.Date(), nullable=True),
        sa.Column("level", sa.Integer(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("last_season", sa.Integer(), nullable=False),
        sa.Column("prominence", sa.Integer(), nullable=False),
        sa.Column("career_day", sa.Date(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_players")),
    )
    op.create_table(
        "prior_shares",
        sa.Column("scope_id", sa.BigInteger(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("stat", sa.String(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("scope_id", "season", "player_id", "stat", "user_id", name=op.f("pk_prior_shares")),
    )
    op.create_index(op.f("ix_prior_shares_player_id_season"), "prior_shares", ["player_id", "season"], unique=False)
    op.create_index(
        op.f("ix_prior_shares_user_id_season_player_id"),
        "prior_shares",
        ["user_id", "season", "player_id"],
        unique=False,
    )
    op.create_table(
        "priors",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("stat", sa.String(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("terms", sa.Text(), nullable=False),
        sa.Column("saved_at", sa.Double(), nullable=False),
        sa.Column("saved_day", sa.Date(), nullable=False),
        sa.Column("source", sa.String(), nullable=False),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_priors")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_priors_current",
        "priors",
        ["user_id", "season", "player_id", "stat"],
        unique=True,
        sqlite_where=sa.text("ended_at IS NULL"),
        postgresql_where=sa.text("ended_at IS NULL"),
    )
    op.create_index(op.f("ix_priors_player_id"), "priors", ["player_id"], unique=False)
    op.create_index(op.f("ix_priors_user_id"), "priors", ["user_id"], unique=False)
    op.create_table(
        "prospect_odds",
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("opinion", sa.Text(), nullable=False),
        sa.Column("saved_day", sa.Date(), nullable=False),
        sa.Column("saved_in", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("user_id", "player_id", name=op.f("pk_prospect_odds")),
    )
    op.create_table(
        "prospect_rankings",
        sa.Column("scope_id", sa.BigInteger(), nullable=False),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("opinion", sa.Text(), nullable=False),
        sa.Column("saved_day", sa.Date(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("scope_id", "player_id", name=op.f("pk_prospect_rankings")),
    )
    op.create_index(op.f("ix_prospect_rankings_player_id"), "prospect_rankings", ["player_id"], unique=False)
    op.create_index(op.f("ix_prospect_rankings_user_id"), "prospect_rankings", ["user_id"], unique=False)
    op.create_table(
        "readings",
        sa.Column("game_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("stamp", sa.String(), nullable=False),
        sa.Column("final_at", sa.Double(), nullable=True),
        sa.Column("settled", sa.Boolean(), nullable=False),
        sa.Column("plays", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("game_id", name=op.f("pk_readings")),
    )
    op.create_table(
        "recorder_roles",
        sa.Column("scope_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("role_id", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("scope_id", name=op.f("pk_recorder_roles")),
    )
    op.create_table(
        "season_lines",
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("level", sa.Integer(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("so", sa.Integer(), nullable=False),
        sa.Column("bb", sa.Integer(), nullable=False),
        sa.Column("ibb", sa.Integer(), nullable=False),
        sa.Column("hbp", sa.Integer(), nullable=False),
        sa.Column("single", sa.Integer(), nullable=False),
        sa.Column("double", sa.Integer(), nullable=False),
        sa.Column("triple", sa.Integer(), nullable=False),
        sa.Column("hr", sa.Integer(), nullable=False),
        sa.Column("out", sa.Integer(), nullable=False),
        sa.Column("sf", sa.Integer(), nullable=False),
        sa.Column("sh", sa.Integer(), nullable=False),
        sa.Column("ci", sa.Integer(), nullable=False),
        sa.Column("outs_recorded", sa.Integer(), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.Column("starts", sa.Integer(), nullable=False),
        sa.Column("ground_outs", sa.Integer(), nullable=False),
        sa.Column("air_outs", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "role", "season", "level", "team_id", name=op.f("pk_season_lines")),
    )
    op.create_index(op.f("ix_season_lines_season_level"), "season_lines", ["season", "level"], unique=False)
    op.create_table(
        "seasons",
        sa.Column("year", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("first_day", sa.Date(), nullable=False),
        sa.Column("last_day", sa.Date(), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("year", name=op.f("pk_seasons")),
    )
    op.create_table(
        "servers",
        sa.Column("scope_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("removed_at", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("scope_id", name=op.f("pk_servers")),
    )
    op.create_table(
        "spoiler_delays",
        sa.Column("channel_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("scope_id", sa.BigInteger(), nullable=False),
        sa.Column("seconds", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("channel_id", name=op.f("pk_spoiler_delays")),
    )
    op.create_table(
        "statcast_seasons",
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("season", sa.Integer(), nullable=False),
        sa.Column("measures", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", "season", name=op.f("pk_statcast_seasons")),
    )
    op.create_table(
        "teams",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("club", sa.String(), nullable=False),
        sa.Column("abbreviation", sa.String(), nullable=False),
        sa.Column("level", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_teams")),
    )
    op.create_table(
        "weekly_movers",
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("team_id", sa.Integer(), nullable=False),
        sa.Column("stat", sa.String(), nullable=False),
        sa.Column("scope_id", sa.BigInteger(), nullable=False),
        sa.Column("due_on", sa.Date(), nullable=False),
        sa.PrimaryKeyConstraint("channel_id", "team_id", "stat", name=op.f("pk_weekly_movers")),
    )
    op.create_index(op.f("ix_weekly_movers_due_on"), "weekly_movers", ["due_on"], unique=False)
    op.create_index(op.f("ix_weekly_movers_scope_id"), "weekly_movers", ["scope_id"], unique=False)
