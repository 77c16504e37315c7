"""What users stored with a release still opens whole. The files in released/ were last written by that release."""

import shutil
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def format_1(folder, tmp_path):
    shutil.copytree(RELEASED / "format-1", tmp_path, dirs_exist_ok=True)


def test_a_spec_generates_the_same_bytes(run, format_1):
    assert run("tables", "--check", ".").out == "5 tables: 5 current, 0 stale\n"


def test_claim_files_and_documents_get_the_same_verdicts(run, format_1):
    done = run("check", "--strict", ".")
    assert done.out.splitlines()[-1] == "12 claims: 9 right, 1 noise, 2 known errata; 2 tables: 2 current"
    assert done.code == 0


def test_its_generated_files_can_be_generated_anew(run, format_1):
    spec = Path("shock.toml")
    spec.write_text(spec.read_text().replace("range(7, 10)", "range(7, 11)"))
    assert run("tables", ".").out.splitlines()[-1] == "5 tables: 0 current, 5 written"
