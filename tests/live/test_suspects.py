from exhibit.live.suspects import Handling, Suspects


def test_a_file_is_blamed_on_its_second_crash_and_a_bystander_is_not():
    suspects = Suspects()
    suspects.note(Handling("bad.jpg", 5))
    suspects.note(Handling("bystander.jpg", 1))
    suspects.note_crash()
    assert len(suspects.suspected) == 2 and not suspects.blamed
    for news in [("bystander.jpg", 1), ("bystander.jpg", None), ("bad.jpg", 5)]:
        suspects.note(Handling(*news))
    suspects.note_crash()
    assert suspects == Suspects(blamed={"bad.jpg": 5})
