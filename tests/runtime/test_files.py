"""Nothing of a user's is lost, and nothing is passed over in silence."""

import itertools
import os
from pathlib import Path

import pytest

from exactcards import ExactCardsError, check

COLUMN = '[[column]]\nheading = "a"\nquery = "1"\n'
WRONG, FIXED = "3<!-- exact: 4 -->", "4<!-- exact: 4 -->"


def spec(*outputs):
    return f"outputs = {list(outputs)}\n{COLUMN}"


@pytest.mark.parametrize(
    ("output", "name", "text"),
    [
        ("csv", "t.csv", "Name,Count\nShock,4\n"),
        ("json", "t.json", '{"mine": true}'),
        ("markdown", "t.md", "# Mine\n\nAn essay."),
        ("markdown", "t.md", "Note to self"),
        ("latex", "t.tex", "\\input{mine}"),
    ],
)
def test_tables_never_overwrite_somebodys_writing(run, folder, output, name, text):
    folder("t.toml", spec(output))
    mine = folder(name, text)
    done = run("tables", "t.toml")
    assert (done.code, mine.read_text(), "may be your own" in done.err) == (2, text, True)


def test_an_essay_that_quotes_a_generated_table_is_not_generated(run, folder):
    folder("t.toml", spec("markdown"))
    run("tables", "t.toml")
    essay = "My essay.\n\n" + Path("t.md").read_text()
    folder("t.md", essay)
    assert (run("tables", "t.toml").code, Path("t.md").read_text()) == (2, essay)


def test_generated_data_follows_its_spec_with_no_copies(run, folder):
    for text in (spec("csv", "json"), spec("csv", "json").replace('"a"', '"b"').replace('"1"', '"2"')):
        folder("t.toml", text)
        assert run("tables", "t.toml").code == 0
    assert (Path("t.csv").read_text(), list(Path().glob("*.bak"))) == ("b\n2\n", [])


def test_data_of_unknown_origin_with_the_same_headings_is_kept_in_a_copy(run, folder):
    folder("t.toml", spec("csv"))
    for text, copy in (("a\n7\n", "t.csv.bak"), ("a\n8\n", "t.csv.2.bak")):
        folder("t.csv", text)
        done = run("tables", "t.toml")
        assert (done.code, copy in done.out, Path(copy).read_text()) == (0, True, text)
    assert (Path("t.csv").read_text(), Path("t.csv.bak").read_text()) == ("a\n1\n", "a\n7\n")


@pytest.mark.parametrize("flags", [[], ["--check"]])
@pytest.mark.parametrize("target", ["notes.txt", "missing.txt"])
def test_an_output_that_links_out_of_its_folder_is_neither_shown_nor_written(run, folder, flags, target):
    folder("in/t.toml", spec("csv"))
    notes = folder("notes.txt", "a\ncanary\n")
    os.symlink(f"../{target}", "in/t.csv")
    done = run("tables", "in", *flags)
    assert (done.code, "canary" in done.out + done.err, "outside the folder" in done.err) == (2, False, True)
    assert (notes.read_text(), Path("missing.txt").exists()) == ("a\ncanary\n", False)


def test_a_document_that_links_out_of_the_folder_is_fixed_only_if_named(run, folder, monkeypatch):
    outside = folder("outside.md", WRONG)
    monkeypatch.chdir(folder("in/post.md", FIXED).parent)
    os.symlink(outside, "link.md")
    done = run("check", "--fix", ".")
    assert (done.code, "link.md: this link leads outside" in done.err, outside.read_text()) == (2, True, WRONG)
    assert (run("check", "--fix", "link.md").code, outside.read_text()) == (0, FIXED)


def test_a_linked_folder_and_a_broken_link_are_reported(run, folder):
    folder("docs/post.md", FIXED)
    folder("elsewhere/post.md", WRONG)
    os.symlink("../elsewhere", "docs/more")
    os.symlink("missing.md", "docs/broken.md")
    done = run("check", "docs")
    assert (done.code, "more: this link leads outside" in done.err, "broken.md: cannot" in done.err) == (2, True, True)


def test_a_loop_of_links_is_an_error_like_any_other(run, folder):
    folder("t.toml", 'printed = "loop.csv"\n' + spec("markdown") + "show_printed = true")
    os.symlink("loop.csv", "loop.csv")
    assert "loop.csv: cannot be read" in run("tables", "t.toml").err


def test_fix_leaves_a_read_only_file_and_reports_the_rest(run, folder):
    posts = [folder(name, WRONG) for name in ("a.md", "b.md", "c.md")]
    posts[1].chmod(0o444)
    done = run("check", "--fix", ".")
    assert [post.read_text() for post in posts] == [FIXED, WRONG, FIXED]
    assert (done.code, done.out.splitlines()[-1]) == (2, "3 claims: 1 wrong, 2 fixed")
    assert "b.md: the file is read-only" in done.err
    folder("a.md", WRONG)
    with pytest.raises(ExactCardsError, match=r"(?s)read-only.*a\.md was fixed"):
        check(".", fix=True)


@pytest.mark.parametrize("named", ["a.md", "."])
def test_fix_reaches_every_hard_link(run, folder, named):
    os.link(folder("a.md", "300<!-- exact: 4 -->"), "b.md")
    assert run("check", "--fix", named).code == 0
    assert (folder.read("b.md"), Path("a.md").samefile("b.md"), sorted(os.listdir())) == (FIXED, True, ["a.md", "b.md"])


@pytest.mark.parametrize(("failures", "copies"), [({1}, []), ({2}, []), ({2, 3}, [FIXED])])
def test_a_failed_write_through_a_hard_link_loses_nothing(run, folder, monkeypatch, failures, copies):
    os.link(folder("a.md", WRONG), "b.md")
    calls = itertools.count(1)

    def fsync(_):
        if next(calls) in failures:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    done = run("check", "--fix", "a.md")
    assert (done.code, "No space left" in done.err, folder.read("b.md")) == (2, True, WRONG)
    assert [copy.read_text() for copy in Path().glob("*.tmp") if copy.name in done.err] == copies
    assert len(os.listdir()) == 2 + len(copies)


def test_tables_go_on_past_a_read_only_file(run, folder):
    folder("t.toml", spec("markdown", "latex"))
    folder("t.md", "").chmod(0o444)
    done = run("tables", "t.toml")
    assert (done.code, done.out) == (2, "wrote t.tex\n2 tables: 0 current, 1 written, 1 not written\n")


def test_a_file_edited_during_the_check_is_left(folder):
    post = folder("post.md", "3<!-- exact: edit() -->")
    with pytest.raises(ExactCardsError, match="changed while it was checked"):
        check(post, fix=True, names={"edit": lambda: post.write_text("A new draft.")})
    assert post.read_text() == "A new draft."


@pytest.mark.parametrize("command", ["check", "tables"])
def test_an_unreadable_folder_is_reported(run, folder, monkeypatch, command):
    folder("post.md", FIXED)
    folder("t.toml", spec("markdown"))
    folder("locked/post.md", WRONG)
    scandir = os.scandir

    def guarded(path):  # permissions do not bind an administrator, who may be running the tests
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", guarded)
    done = run(command, ".")
    assert (done.code, "locked: cannot be read (Permission denied)" in done.err) == (2, True)
    assert done.out.splitlines()[-1] in ("1 claim: 1 right", "1 table: 0 current, 1 written")
