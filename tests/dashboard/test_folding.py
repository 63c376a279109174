def test_the_folding_form_saves_its_choices_and_rejects_an_unknown_one(session, home):
    page = session.get("settings")
    session.submit_form(page, "switch", fold_ai_answers="always", fold_other_blocks="unless_lookup")
    response = session.submit_form(page, "switch", fold_ai_answers="x", fold_other_blocks="never")
    assert response.status == 400
    assert '<option value="always" selected' in session.get("settings").html
    settings = home.load_settings()
    assert (settings.fold_ai_answers, settings.fold_other_blocks) == ("always", "unless_lookup")
