"""pyproject.toml cannot both find the packages and give the folder data/ another name."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["pystats*", "rbridge"]), "pystats_data"],
    package_dir={"pystats_data": "data"},
)
