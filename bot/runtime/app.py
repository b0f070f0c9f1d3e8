"""The one place where everything is built and handed what it uses. Nothing below `runtime` sees the `App`."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from bot.clock import Clock
from bot.delivery.outbox import Outbox
from bot.features.chases.chases import Chases
from bot.features.chases.club_chases import ClubChaseReporter
from bot.features.chases.jobs import ChaseReporter
from bot.features.contest.awards import ContestCloser
from bot.features.contest.boards import Leaderboards
from bot.features.contest.crowd import Crowds
from bot.features.contest.scores import Scorer
from bot.features.contest.subjects import PriorSubjects
from bot.features.following.announcer import Announcer
from bot.features.following.follows import Follows
from bot.features.following.game.performances import Performances
from bot.features.following.game.view import GameViews
from bot.features.following.live.job import LiveCards
from bot.features.following.plays.posts import PlayPosts
from bot.features.following.recaps.farm import Farm
from bot.features.following.recaps.past_games import PastGames
from bot.features.following.recaps.recap import Recapper
from bot.features.following.roster.news import RosterNews
from bot.features.following.samples import Samples
from bot.features.following.status import StatusCheck
from bot.features.leaders.leaders import Leaders
from bot.features.movers.jobs import WeeklyMovers
from bot.features.movers.movers import Rankings
from bot.features.odds.questions import Questions
from bot.features.priors.priors import Priors
from bot.features.priors.rereading import Rereader
from bot.features.priors.taps import Taps
from bot.features.privacy.privacy import UserData
from bot.features.projections.stories import Stories
from bot.features.projections.subjects import Projector
from bot.features.prospects.appraisal import Appraiser
from bot.features.prospects.finding import ProspectFinder
from bot.features.results.entries import Scorebook
from bot.features.teams.answers import ClubAnswers
from bot.features.teams.clinches import ClinchReporter
from bot.features.teams.stakes import RaceLines
from bot.features.uploads.imports import Importer
from bot.features.uploads.previews import Previews
from bot.ingest.backfill import Backfill
from bot.ingest.games import GameRecorder
from bot.ingest.history import HistoryFetcher
from bot.ingest.moves import MoveFetcher
from bot.ingest.search import PlayerSearch
from bot.ingest.sync import DailySync
from bot.ingest.sync_lines import LineFetcher
from bot.ingest.totals import Reconciler
from bot.ingest.tracker import Tracker
from bot.ingest.watcher import Watcher
from bot.mlb.client import MlbClient
from bot.parameters import load_parameters
from bot.runtime.backups import Backups
from bot.seasons.directory import Directory
from bot.seasons.league import LeagueOutlooks
from bot.seasons.players import PlayerFinder
from bot.seasons.races import Races
from bot.seasons.record_book import RecordBook
from bot.settings import Settings
from bot.ui.charts.painter import Painter
from bot.ui.command_links import CommandLinks
from bot.ui.replies import Replies
from core.house.model import House
from storage.database import Database
from storage.migrate import migrate


class App:
    """Every cache is held by one of these parts, so a new `App` remembers nothing. `mlb` is None offline."""

    def __init__(self, settings: Settings, clock: Clock, db: Database, mlb: MlbClient | None) -> None:
        self.settings, self.clock, self.db, self.mlb = settings, clock, db, mlb
        self.parameters = parameters = load_parameters()
        self.house = house = House(parameters.house, parameters.totals)
        self.painter = Painter()
        self.command_links = CommandLinks()
        self.replies = Replies(clock, self.painter)
        self.outbox = outbox = Outbox(db, clock)

        self.directory = directory = Directory(clock, db)
        self.finder = finder = PlayerFinder(db, directory)
        self.book = book = RecordBook(clock, house, directory)
        self.league = LeagueOutlooks(clock, db, directory, book)
        self.races = races = Races(clock, db, parameters, directory, self.league)
        self.race_lines = RaceLines(directory, races)
        self.clubs = ClubAnswers(db, directory, races, self.race_lines)
        self.clinches = ClinchReporter(clock, db, outbox, directory, races)

        self.reconciler = Reconciler(clock, db, mlb)
        self.line_fetcher = LineFetcher(clock, db, mlb, directory)
        self.recorder = GameRecorder(clock, db, directory, self.reconciler)
        self.daily_sync = DailySync(clock, db, mlb, directory, self.reconciler, self.line_fetcher)
        self.fetcher = fetcher = HistoryFetcher(clock, db, mlb, directory, self.reconciler, self.line_fetcher)
        self.moves = MoveFetcher(clock, db, mlb, directory, fetcher)
        self.backfill = Backfill(clock, db, mlb, directory, self.recorder)
        self.search = PlayerSearch(db, mlb, directory, finder, fetcher)

        self.projector = projector = Projector(clock, db, mlb, directory, finder, book, fetcher)
        self.stories = Stories(house, directory, book, projector)
        self.leaders = Leaders(db, directory, self.league)
        self.questions = Questions(clock, db, book, projector, self.stories, self.leaders)
        self.chases = Chases(db, outbox, directory, finder, book, projector, races)
        self.club_chase_reporter = ClubChaseReporter(clock, db, outbox, directory, races)
        self.chase_reporter = ChaseReporter(clock, db, outbox, directory, finder, book, self.stories)
        self.rankings = Rankings(clock, db, outbox, directory, self.league, fetcher)
        self.weekly_movers = WeeklyMovers(clock, db, outbox, directory, self.rankings)

        self.prior_subjects = subjects = PriorSubjects(db, directory, finder, book, projector, self.races)
        self.priors = Priors(clock, db, directory, finder, book, subjects)
        self.rereader = Rereader(clock, db, directory, finder, book)
        self.taps = Taps(subjects, self.priors)
        self.scorer = Scorer(clock, db, directory, book, self.races)
        self.boards = Leaderboards(clock, db, directory, finder, self.scorer)
        self.crowds = Crowds(clock, db, directory, subjects)
        self.closer = ContestCloser(clock, db, mlb, outbox, directory, finder, fetcher, self.scorer)

        self.scorebook = Scorebook(clock, db, finder, projector)
        self.importer = Importer(clock, db, directory, finder, book, self.priors)
        self.previews = Previews(clock)

        self.prospect_finder = ProspectFinder(clock, db, mlb, self.search)
        self.appraiser = Appraiser(settings, clock, db, parameters, self.prospect_finder)

        self.follows = Follows(clock, db, outbox, directory, fetcher, self.search)
        self.game_views = views = GameViews(directory, parameters.win_probability, self.race_lines)
        performances = Performances(directory, book)
        recapper = Recapper(performances, Farm(clock, parameters))
        roster = RosterNews(clock, performances)
        self.announcer = Announcer(clock, db, outbox, views, PlayPosts(performances), recapper, roster)
        self.live_cards = LiveCards(clock, db, outbox, views, performances)
        self.samples = Samples(clock, db, views, recapper)
        self.past_games = PastGames(
            clock, db, mlb, directory, projector, self.recorder, views, recapper, self.announcer
        )
        self.status = StatusCheck(clock, db, views, self.follows)

        self.user_data = UserData(clock, db, book, self.stories, self.previews)

    def tracker(self, watcher: Watcher) -> Tracker:
        """Return a tracker that starts from what is stored."""
        return Tracker(
            self.clock, self.db, self.mlb, self.directory, self.fetcher, self.recorder, self.daily_sync, watcher
        )


@asynccontextmanager
async def open_app(settings: Settings, clock: Clock, *, offline: bool = False) -> AsyncIterator[App]:
    """Open the database, creating or migrating it, and build the application on it."""
    async with AsyncExitStack() as stack:
        database = Database(settings.database_url)
        stack.push_async_callback(database.close)
        await migrate(database, Backups(settings, database, clock).before_upgrade)
        mlb = None if offline else MlbClient(settings.mlb_url, settings.savant_url, clock, push_url=settings.push_url)
        if mlb:
            stack.push_async_callback(mlb.close)
        app = App(settings, clock, database, mlb)
        stack.push_async_callback(app.fetcher.close)
        await app.directory.refresh()
        yield app
