- id: schedlens
  name: schedlens check
  description: Checks a BOINC project's plan classes and app versions. Builds schedlens on first use.
  language: rust
  entry: schedlens check --without-programs
  args: [.]
  files: &project_files (^|/)(plan_class_spec\.xml|project\.xml|config(_aux)?\.xml|apps/.*|buda_apps/.*)$
  pass_filenames: false
- id: schedlens-installed
  name: schedlens check
  description: The same, with the schedlens that is on the path.
  language: system
  entry: schedlens check --without-programs
  args: [.]
  files: *project_files
  pass_filenames: false
