site_name: Foreman
hooks: [docs/tools/site.py]
exclude_docs: tools/
not_in_nav: repository/
validation: {omitted_files: warn, absolute_links: warn, unrecognized_links: warn, anchors: warn}
plugins: [search]
markdown_extensions: [tables, pymdownx.highlight, pymdownx.superfences, toc]
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: blue grey}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: blue grey}
nav:
  - index.md
  - tutorial.md
  - concepts.md
  - Guides:
      - quickstart.md
      - own-code.md
      - applications.md
      - own-tests.md
      - proxy.md
      - coming-from.md
      - recording.md
      - pytest-and-ci.md
      - datasets.md
      - extraction.md
      - steps.md
      - checks.md
      - flows.md
      - policies.md
      - review.md
      - drift.md
      - auditing.md
      - shipping.md
      - application.md
      - production.md
  - Reference:
      - commands.md
      - contracts.md
      - scenarios.md
      - gate.md
      - providers.md
      - reference.md
      - limits.md
      - speed.md
      - architecture.md
      - Changelog: repository/CHANGELOG.md
