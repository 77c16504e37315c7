"""The claims in a table spec's CSV of printed values."""

from functools import partial

from exactcards.claims.judging import judgement
from exactcards.claims.report import Claim, Report
from exactcards.claims.run import Checked
from exactcards.claims.setting import Options, Setting
from exactcards.claims.settling import PendingCheck, settle
from exactcards.tables.build import SpecTable
from exactcards.tables.printed_cells import printed_path
from exactcards.tables.spec import spec_of
from exactcards.tables.toml_file import TomlFile


def check_printed_table(toml: TomlFile, options: Options) -> Checked:
    """Return a verdict for each printed cell that a spec names, if it names any."""
    spec, report = spec_of(toml), Report()
    if "printed" not in spec.settings:
        return Checked(toml.path, report)
    spec_table, file = SpecTable(spec, options.names), str(printed_path(spec))
    decimal = spec.settings.get("decimal", options.decimal)
    for line, row, column, text, per in spec_table._printed:
        query = spec.columns[column].query.text
        setting = Setting(spec_table._scopes[row], decimal).under_heading(per, query)
        pending = PendingCheck(
            partial(spec_table._value, row, column),
            partial(judgement, text, setting=setting),
            setting,
            [spec.settings.get("let", ""), spec.settings.get("each", ""), query] if options.why else None,
        )
        erratum = spec_table._labels[row] in spec.columns[column].errata
        report.claims.append(settle(Claim(file, line, text, "unchecked", erratum=erratum), pending)[0])
    return Checked(toml.path, report)
