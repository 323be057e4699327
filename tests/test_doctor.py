from intently.service.doctor import examine
from tests.support import free_port, run, search_and_clicks


def states(folder):
    return {subject: finding.state for subject, finding in examine(folder, "jaguar")}


def test_it_names_what_is_wrong_until_that_is_put_right(indexed):
    folder = indexed.installation.folder
    indexed.record(search_and_clicks("s", "q", "ab", "b"))
    done = run("doctor", "--data", folder)
    assert done.returncode == 1
    assert "Never learned" in done.stdout
    indexed.learn()
    assert "wrong" not in states(folder).values()

    with indexed.installation.database.writing() as tx:
        tx._cursor.execute("UPDATE models SET body = x'00'")
    assert states(folder)["models"] == "wrong"


def test_a_source_that_is_down_and_an_unsafe_setting_are_named(tmp_path):
    source = f'[[sources]]\nkind = "solr"\nurl = "http://127.0.0.1:{free_port()}/solr/pages"'
    (tmp_path / "intently.toml").write_text(f'trusted_proxies = ["0.0.0.0/0"]\n{source}')
    found = states(tmp_path)
    assert (found["database"], found["sources"], found["settings"]) == ("ok", "wrong", "warning")


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "intently.db").write_text("my own notes\n" * 20)
    assert states(tmp_path) == {"database": "wrong"}


def test_a_sources_broken_address_is_named(tmp_path):
    (tmp_path / "intently.toml").write_text('[[sources]]\nkind = "solr"\nurl = "http://[::1/solr"')
    assert states(tmp_path)["sources"] == "wrong"
