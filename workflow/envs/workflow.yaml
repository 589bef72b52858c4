# For `snakemake --software-deployment-method conda`. Without that flag, jobs use the Python that
# runs Snakemake. The bounds are those of pyproject.toml.
channels: [conda-forge]
dependencies:
  - python >=3.11,<3.14
  - pip
  - gensim >=4.4
  - jinja2 >=3.1.6
  - jsonschema >=4.20
  - matplotlib-base >=3.10
  - networkx >=3.5
  - numba >=0.68
  - numpy >=2.2
  - openpyxl >=3.1.5
  - pandas >=3.0
  - platformdirs >=4
  - pyarrow >=20
  - pytorch >=2.13
  - pyyaml >=6
  - requests >=2.32
  - scikit-learn >=1.6
  - scipy >=1.15
  - tabulate >=0.9
  - tenacity >=8.3
  - threadpoolctl >=3.5
  - tqdm >=4.66
  - urllib3 >=2
  - xlsxwriter >=3.2
  - pip:
      - torch-geometric>=2.8 # conda-forge has only earlier ones
