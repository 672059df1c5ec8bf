"""Write graphsim/engines/server/jars.txt: the path and SHA-256 of every jar of the local Neo4j. Needs Maven.

python scripts/pin_jars.py 5.26.30 > graphsim/engines/server/jars.txt
"""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

BROWSER = "org.neo4j.client:neo4j-browser:5.24.0"


def dependency(coordinates: str) -> str:
    group, artifact, version = coordinates.split(":")
    return (
        f"<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId>"
        f"<version>{version}</version></dependency>"
    )


def main(version: str) -> None:
    dependencies = dependency(f"org.neo4j:neo4j:{version}") + dependency(BROWSER)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>pin</groupId><artifactId>pin</artifactId>"
            f"<version>1</version><dependencies>{dependencies}</dependencies></project>"
        )
        options = ["-DincludeScope=runtime", "-DoutputDirectory=lib", "-Dmdep.useRepositoryLayout=true"]
        subprocess.run(
            ["mvn", "-q", "dependency:copy-dependencies", *options], cwd=folder, check=True, stdout=sys.stderr
        )
        repository = Path(folder, "lib")
        for jar in sorted(repository.rglob("*.jar")):
            checksum = hashlib.sha256(jar.read_bytes()).hexdigest()
            print(jar.relative_to(repository).as_posix(), checksum)


if __name__ == "__main__":
    main(sys.argv[1])
