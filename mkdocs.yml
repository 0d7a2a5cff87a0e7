site_name: pystats
strict: true
use_directory_urls: false
exclude_docs: "*.py"
hooks: [docs/site_pages.py]
theme:
  name: readthedocs
  highlightjs: false
extra_css: [site.css]
markdown_extensions:
  - pymdownx.superfences
  - pymdownx.highlight: {noclasses: true}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: numpy
            docstring_options: {warn_missing_types: false}
            docstring_section_style: list
            extensions: [docs/site_docstrings.py]
            separate_signature: true
            show_overloads: false
            show_root_heading: true
            show_root_full_path: false
            show_source: false
nav:
  - Start: index.md
  - Lessons: [lesson-1-odds.md, lesson-2-spam.md, lesson-3-suv.md, lesson-4-birthwt.md, lesson-5-classifiers.md]
  - Coming from R: [r-to-python.md, departures.md]
  - Data: [files.md, describing.md, splits.md, dask.md, data.md]
  - Models: [formulas.md, models.md, inference.md, multinom.md, classifiers.md, r-model.md, tidymodels.md, pipelines.md, storing.md]
  - Judging a model: [metrics.md, plots.md]
  - Proving a port: [port.md, parity.md, check.md]
  - Working with R: [rbridge.md, exchange.md]
  - Reference: [reference.md, glm-command.md]
  - About: [performance.md, development.md, changelog.md]
