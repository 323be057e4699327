"""The templates. Everything that users or engines wrote is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from intently.web import presenting
from intently.web.prefix import ROOT

TEMPLATES = Environment(
    loader=PackageLoader("intently.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters |= presenting.FILTERS
TEMPLATES.globals["root"] = ROOT
