"""The templates of the pages to print."""

from jinja2 import Environment, PackageLoader

TEMPLATES = Environment(loader=PackageLoader("fabrickb.api.present"), autoescape=True)
