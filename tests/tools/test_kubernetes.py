"""deploy/kubernetes, as kubectl renders it, against the schemas of Kubernetes."""

import copy
import re
import shutil
import subprocess
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from harness.system import ROOT, SERVICES

#: The oldest that docs/cluster.md promises, and the newest that the validator knows.
VERSIONS = ("1.30", "1.37")


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


@pytest.fixture(scope="module")
def objects():
    if not shutil.which("kubectl") and not shutil.which("micromamba"):
        pytest.skip("needs kubectl or micromamba: Debian's kubectl is too old for the manifests")
    kubectl = shutil.which("kubectl") or Path(
        output_of(ROOT / "tools/conda-install.sh", "kubernetes-client=1.34.3"), "kubectl"
    )
    rendered = yaml.safe_load_all(output_of(kubectl, "kustomize", ROOT / "deploy/kubernetes"))
    return {(each["kind"], each["metadata"]["name"]): each for each in rendered}


def of_kind(objects, *kinds):
    return {name: each for (kind, name), each in objects.items() if kind in kinds}


@pytest.mark.parametrize("version", VERSIONS)
def test_every_object_fits_its_strict_schema(objects, version):
    assert of_kind(objects, "Deployment", "StatefulSet").keys() == {"redis", *SERVICES}
    for each in objects.values():
        assert kubernetes_validate.validate(each, version, strict=True) == version


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (
            lambda spec: spec["template"]["spec"]["containers"][0].update(readyProbe={}),
            "readyProbe",
        ),
        (lambda spec: spec.update(replicas="two"), "'two' is not of type"),
        (lambda spec: spec.pop("selector"), "'selector' is a required"),
    ],
    ids=["unknown field", "wrong type", "missing field"],
)
def test_a_bad_manifest_is_refused(objects, damage, cause):
    room = copy.deepcopy(objects["Deployment", "room"])
    damage(room["spec"])
    with pytest.raises(kubernetes_validate.ValidationError, match=cause):
        kubernetes_validate.validate(room, VERSIONS[0], strict=True)


@pytest.mark.parametrize("name", SERVICES)
def test_each_service_is_probed_budgeted_and_let_through(objects, name):
    pod = objects["Deployment", name]["spec"]["template"]
    (container,) = pod["spec"]["containers"]
    assert f"/roomwire-{name}:" in container["image"]
    assert "readinessProbe" in container
    assert "--check-health" not in str(container.get("livenessProbe")), "Redis would restart it"
    labels = pod["metadata"]["labels"]
    assert objects["PodDisruptionBudget", name]["spec"]["selector"]["matchLabels"] == labels
    for selector in (
        objects["NetworkPolicy", "services"]["spec"]["podSelector"],
        objects["NetworkPolicy", "redis"]["spec"]["ingress"][0]["from"][0]["podSelector"],
    ):
        assert labels["app"] in selector["matchExpressions"][0]["values"]


@pytest.mark.parametrize("folder", ["kubernetes", "swarm"])
def test_every_variable_is_a_setting(folder):
    text = "".join(path.read_text() for path in (ROOT / "deploy" / folder).glob("*.y*ml"))
    names = set(re.findall(r"(?<!{)ROOMWIRE_(\w+)", text))
    flags = {"--" + name.lower().replace("_", "-") for name in names}
    assert "--secret-file" in flags
    assert flags <= set(re.findall(r"--[\w-]+", (ROOT / "docs/settings.md").read_text()))
