import os

import pytest

from tests.studio.visitors.crashes import crash_repeatedly


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks, to start again quickly")
def test_no_confirmed_visitor_is_lost_or_counted_twice(tmp_path):
    confirmed, lost, doubled = crash_repeatedly(tmp_path, 12)
    assert confirmed > 9 and (lost, doubled) == (0, 0)
