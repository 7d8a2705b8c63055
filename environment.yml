# From this folder: conda env create -f environment.yml
name: counting-and-covering
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  # conda-forge's nbgrader (0.9.5) does not work with current JupyterLab, so pip installs it all.
  - pip:
      - --constraint constraints.txt
      - .
