site_name: hookonce
site_description: One file of hooks and rules for all your coding agents.
hooks: [manual/pages.py]
theme: { name: mkdocs, color_mode: auto, user_color_mode_toggle: true, highlightjs: false }
markdown_extensions:
  - toc: { permalink: "#" }
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Home: README.md
  - Guard and write:
      - docs/start.md
      - docs/ready-hooks.md
      - docs/rules.md
      - docs/hooks.md
      - docs/recipes.md
      - docs/testing.md
      - docs/memory.md
      - docs/any-program.md
  - Roll out:
      - docs/teams.md
      - docs/organisations.md
      - docs/windows.md
      - docs/proof.md
      - docs/moving.md
  - Find out:
      - Why a call was blocked: docs/decisions.md
      - Why a hook did not fire: docs/debugging.md
  - Reference:
      - Commands: docs/generated/commands.md
      - docs/file.md
      - docs/install.md
      - docs/guard.md
      - docs/packs.md
      - The packs' rules: docs/generated/pack-rules.md
      - docs/secrets.md
      - docs/lock.md
      - docs/reference.md
      - docs/shell.md
      - docs/paths.md
      - Support table: docs/generated/agents.md
      - Tool names: docs/generated/tool-names.md
      - docs/bridges.md
      - docs/detection.md
      - docs/formats.md
  - Other languages:
      - TypeScript: sdks/typescript/README.md
      - Rust: sdks/rust/README.md
      - Go: sdks/go/README.md
      - .NET: sdks/dotnet/README.md
      - Any other: BINDINGS.md
  - The project:
      - docs/speed.md
      - Speed figures: docs/generated/speed-figures.md
      - docs/live-suite.md
      - conformance/README.md
      - sdks/tests/probes/README.md
      - ARCHITECTURE.md
      - CONTRIBUTING.md
