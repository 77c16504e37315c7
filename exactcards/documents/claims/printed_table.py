"""The claims in a table spec's CSV of printed values."""

from functools import partial

from exactcards.documents.claims.judging import judgement
from exactcards.documents.claims.report import Claim, Report
from exactcards.documents.claims.run import Checked
from exactcards.documents.claims.setting import Options, Setting
from exactcards.documents.claims.settling import settle
from exactcards.documents.tables.build import SpecTable
from exactcards.documents.tables.printed_cells import printed_path
from exactcards.documents.tables.spec import spec_of
from exactcards.documents.tables.toml_file import TomlFile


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
        compute, decide = partial(spec_table._value, row, column), partial(judgement, text, setting=setting)
        program = [spec.settings.get("let", ""), spec.settings.get("each", ""), query] if options.why else None
        erratum = spec_table._labels[row] in spec.columns[column].errata
        claim = Claim(file, line, text, "unchecked", erratum=erratum)
        report.claims.append(settle(claim, compute, decide, setting, program)[0])
    return Checked(toml.path, report)
