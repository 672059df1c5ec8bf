"""What `evaluate` says about the rows that it cannot use."""

from graphsim.measures import evaluation


def test_many_bad_rows_get_a_few_messages_and_a_count(tmp_path, monkeypatch):
    messages = []
    monkeypatch.setattr(evaluation, "say", messages.append)
    file = tmp_path / "rated.csv"
    file.write_text("a,b,rating\n" + "dog,cat,1\n" * 200 + "dog,cat,high\n" * 30)
    evaluation.read_rated(file)
    assert len(messages) == evaluation.MOST_BAD_ROWS_NAMED + 1
    assert "30 rows" in messages[-1]
