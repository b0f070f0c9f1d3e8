import re

from hypothesis import given

from bot.features.prospects.valuation_card import valuation_card
from tests.core.prospects.test_valuation import prospects, valued


@given(prospects)
def test_the_first_reasons_given_are_on_the_side_that_the_odds_moved(prospect):
    field = valuation_card(None, valued(prospect)).fields[2]
    reasons = re.findall("In his favor|Against him", field.value)
    if "still" in field.name:
        assert not reasons
    else:
        shown = field.name.replace("under 1%", "0%").replace("over 99%", "100%")
        then, now = map(float, re.findall(r"([\d.]+)%", shown))
        assert reasons[0] == ("In his favor" if now > then else "Against him")
