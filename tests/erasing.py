"""The race between `askwhy erase` and a turn that Rasa has not yet stored."""

import subprocess
from concurrent.futures import ThreadPoolExecutor, wait

from sqlalchemy import select

from actions.store.database import open_database
from actions.store.tables import Base
from tests.running import COMMAND, until


def erase_during_a_turn(server, fickle, system, database_url):
    """Gives the rows that still name the conversation afterwards."""
    talk = server.open(system, "1")
    with ThreadPoolExecutor() as threads:
        with fickle.made_to("hang", 31_313):
            turn = threads.submit(talk.post, text="what if my income were 31,313?")
            until(fickle.calls_hung)
            command = [*COMMAND, "erase", "--conversation", talk.id]
            erasing = subprocess.Popen(command, env=server.variables(), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert erasing.stdout.read(11) == b"This erases"
            erasing.stdin.write(b"y\n")
            erasing.stdin.flush()
            # Without the lock it would be done long before this, and Rasa would then write the turn back.
            waiting = threads.submit(erasing.communicate)
            assert not wait([waiting], timeout=2).done
        assert (turn.result().status_code in (200, 404), b"Erased" in waiting.result()[0]) == (True, True)
    with open_database(database_url).connect() as connection:
        rows = (row for table in Base.metadata.tables.values() for row in connection.execute(select(table)))
        return [row for row in rows if talk.id in "".join(map(str, row))]
