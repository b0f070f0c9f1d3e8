"""Every group of commands and buttons."""

from bot.delivery.commands import Posted
from bot.features.chases.commands import ChaseCommands
from bot.features.contest.commands import ContestCommands
from bot.features.following.commands import FollowCommands
from bot.features.help.commands import Help
from bot.features.leaders.commands import LeaderCommands
from bot.features.movers.commands import MoversCommands
from bot.features.odds.commands import QuestionCommands
from bot.features.options import Suggestions
from bot.features.own_players.commands import OwnPlayerCommands
from bot.features.priors.commands import PriorCommands
from bot.features.privacy.commands import PrivacyCommands
from bot.features.projections.commands import ProjectionCommands
from bot.features.prospects.commands import ProspectCommands
from bot.features.results.commands import ResultCommands
from bot.features.teams.commands import TeamCommands
from bot.features.uploads.commands import UploadCommands
from bot.runtime.app import App
from bot.ui.topic import Topic


def topics_of(app: App) -> list[Topic]:
    replies = app.replies
    return [
        ChaseCommands(replies, app.chases),
        ContestCommands(replies, app.boards, app.crowds, app.closer),
        FollowCommands(replies, app.follows, app.past_games, app.samples, app.status),
        LeaderCommands(replies, app.leaders),
        Help(replies, app.db, app.directory, app.command_links, app.follows, app.samples),
        MoversCommands(replies, app.rankings),
        OwnPlayerCommands(replies, app.db, app.finder),
        Posted(replies),
        PriorCommands(replies, app.prior_subjects, app.priors, app.taps),
        PrivacyCommands(replies, app.user_data),
        ProjectionCommands(replies, app.stories, app.clubs),
        ProspectCommands(replies, app.settings, app.clock, app.db, app.prospect_finder, app.appraiser),
        QuestionCommands(replies, app.questions, app.clubs),
        ResultCommands(replies, app.clock, app.finder, app.scorebook),
        Suggestions(replies, app.directory, app.finder, app.search),
        TeamCommands(replies, app.clubs),
        UploadCommands(replies, app.clock, app.importer, app.previews),
    ]
