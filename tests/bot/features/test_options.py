async def test_stats_are_suggested_and_old_values_typed_names_and_suggestions_all_work(server):
    fan = server.fan()
    everything = await fan.actor.autocomplete(fan.channel, "project", "stat", "")
    [suggested] = await fan.actor.autocomplete(fan.channel, "project", "stat", "stolen")
    assert (len(everything), suggested["value"]) == (25, "sb")
    for text in ("sb", "steals", suggested["name"]):
        assert "stolen bases" in (await fan.slash("project", player="Pedroia", stat=text)).embed.title
    assert "strikeout rate" in (await fan.slash("project", player="Porcello", stat="p_k")).embed.title
    assert "don't project that stat" in (await fan.slash("project", player="Pedroia", stat="WAR")).text
