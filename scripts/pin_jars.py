"""Write graphsim/engines/server/jars.txt: the path and SHA-256 of every jar of the local Neo4j. Needs Maven.

python scripts/pin_jars.py 5.26.30 > graphsim/engines/server/jars.txt
"""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

BROWSER = "org.neo4j.client:neo4j-browser:5.24.0"


def main(version: str) -> None:
    dependencies = "".join(
        "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>".format(
            *name.split(":")
        )
        for name in (f"org.neo4j:neo4j:{version}", BROWSER)
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>pin</groupId><artifactId>pin</artifactId>"
            f"<version>1</version><dependencies>{dependencies}</dependencies></project>"
        )
        options = ["-DincludeScope=runtime", "-DoutputDirectory=lib", "-Dmdep.useRepositoryLayout=true"]
        subprocess.run(
            ["mvn", "-q", "dependency:copy-dependencies", *options], cwd=folder, check=True, stdout=sys.stderr
        )
        for jar in sorted(Path(folder, "lib").rglob("*.jar")):
            print(
                jar.relative_to(Path(folder, "lib")).as_posix(), hashlib.sha256(jar.read_bytes()).hexdigest()
            )


if __name__ == "__main__":
    main(sys.argv[1])
